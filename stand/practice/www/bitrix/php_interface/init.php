<?php

// The portal's own start-up code. Modules are not meant to write here.
