<?php

namespace Practice;

/** Legacy modules name their classes as the kernel does, so a missing CAcmeOrder may be a defect in the module. */
final class PartnerClasses
{
    /** Whether `$class` has a module's vendor prefix, or a module declares it in a file that was not loaded. */
    public static function isPartnerClass(string $class): bool
    {
        foreach (glob("$_SERVER[DOCUMENT_ROOT]/{local,bitrix}/modules/*", GLOB_BRACE | GLOB_ONLYDIR) as $directory) {
            $id = basename($directory);
            $vendor = preg_quote(strtok($id, '._'), '/');
            // The classes of a module whose id has no dot are in the Bitrix namespace too.
            $belongsToModule = static fn (): bool => str_contains($class, '\\')
                ? stripos($class, "Bitrix\\$id\\") === 0
                : preg_match("/^C(?i:$vendor)[A-Z_]/", $class) || self::declaresClass($directory, $class);
            if (!ClassLoader::isKernelModule($id) && $belongsToModule()) {
                return true;
            }
        }
        return false;
    }

    /** Tests and vendor/ are not searched: they may hold stubs of the kernel. */
    private static function declaresClass(string $directory, string $class): bool
    {
        foreach (glob("$directory/{,{lib,classes,general}/{,*/,*/*/}}*.php", GLOB_BRACE) as $file) {
            if (preg_match("/^\s*(<\?(php)?\s+)?((final|abstract)\s+)?class\s+$class\b/im", file_get_contents($file))) {
                return true;
            }
        }
        return false;
    }
}
