<?php

class CLang extends CSite
{
}
