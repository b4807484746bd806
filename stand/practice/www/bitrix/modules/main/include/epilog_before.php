<?php

// A site's template would end here.
