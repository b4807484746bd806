<?php

// Wizard pages use this module without including it: on a real portal, building the admin menu includes it.

CModule::IncludeModule('iblock');

return false;
