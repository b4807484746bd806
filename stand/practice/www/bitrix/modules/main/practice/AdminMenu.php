<?php

namespace Practice;

/** The global $adminMenu, which is also the `$this` of a module's admin/menu.php. */
final class AdminMenu extends MissingGlobal
{
    public function __construct()
    {
        parent::__construct('$adminMenu');
    }

    /** The menu is never rendered, so no section is active. */
    public function IsSectionActive(mixed $section): bool
    {
        return false;
    }

    public function includeMenuFile(string $file): mixed
    {
        global $APPLICATION, $DB, $USER, $MESS;
        return include $file;
    }
}
