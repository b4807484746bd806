<?php

Practice\PageEvents::buildAdminMenu();
echo '<h1>', $GLOBALS['APPLICATION']->GetTitle(), '</h1>';
