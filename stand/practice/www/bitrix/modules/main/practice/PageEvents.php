<?php

namespace Practice;

use Bitrix\Main\EventManager;
use Bitrix\Main\Loader;
use Bitrix\Main\ModuleManager;

/** Fires the page events in the documented order of the request lifecycle. */
final class PageEvents
{
    private const MENU_SECTIONS = ['desktop', 'content', 'marketing', 'store', 'services', 'marketplace', 'settings'];

    public static function runProlog(): void
    {
        self::fireEvent('OnPageStart');
        $GLOBALS['USER'] = new \CUser();
        self::fireEvent('OnBeforeProlog');
        PageBuffer::startBuffer();
        self::fireEvent('OnProlog');
    }

    /** The menu is built because that runs modules' code. It is not rendered. */
    public static function buildAdminMenu(): void
    {
        Kernel::prepareAdminSection();
        $sections = $items = [];
        foreach (self::MENU_SECTIONS as $index => $name) {
            $id = "global_menu_$name";
            $sections[$id] = ['menu_id' => $name, 'text' => $name, 'sort' => $index * 100, 'items_id' => $id];
            $sections[$id]['items'] = [];
        }
        foreach (array_keys(ModuleManager::getInstalledModules()) as $module) {
            $file = Loader::getLocal("modules/$module/admin/menu.php");
            $menu = $file
                ? Gaps::runAsIncidental(static fn (): mixed => $GLOBALS['adminMenu']->includeMenuFile($file))
                : false;
            if (is_array($menu) && $menu !== []) {
                array_push($items, ...(isset($menu['parent_menu']) ? [$menu] : array_values($menu)));
            }
        }
        self::fireEvent('OnBuildGlobalMenu', [&$sections, &$items]);
    }

    public static function runEpilog(): void
    {
        self::fireEvent('OnEpilog');
        self::fireEvent('OnBeforeEndBufferContent');
        $content = PageBuffer::endBuffer();
        self::fireEvent('OnEndBufferContent', [&$content]);
        echo $content;
        self::fireEvent('OnAfterEpilog');
    }

    /** These events pass their own arguments, however the handler was registered. */
    public static function fireEvent(string $event, array $arguments = []): void
    {
        foreach (EventManager::getInstance()->findEventHandlers('main', $event) as $handler) {
            Gaps::runAsIncidental(static fn (): mixed => ExecuteModuleEventEx($handler, $arguments));
        }
    }
}
