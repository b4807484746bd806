<?php

namespace Bitrix\Main\IO;

class FileNotFoundException extends IoException
{
}
