<?php

// Constants that are needed before the database connection.
