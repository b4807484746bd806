<?php

Practice\PageEvents::runEpilog();
