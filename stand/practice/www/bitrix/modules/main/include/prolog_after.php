<?php

// A site's template would begin here. This portal has none, so a page's output is the page's own.
