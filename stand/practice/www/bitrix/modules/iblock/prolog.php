<?php

define('ADMIN_MODULE_NAME', 'iblock');
