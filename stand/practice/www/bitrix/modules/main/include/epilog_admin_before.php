<?php

// The frame of the admin section would end here.
