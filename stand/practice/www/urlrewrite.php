<?php

$arUrlRewrite = [];
