<?php

use Bitrix\Main\Context;
use Bitrix\Main\Data\Cache;
use Bitrix\Main\HttpRequest;
use Bitrix\Main\Loader;
use Bitrix\Main\Localization\Loc;
use Practice\Gaps;
use Practice\Partial;

/** Components with class.php or component.php and their own templates. Nothing is cached. */
class CBitrixComponent
{
    use Partial;

    /** @var array */
    public $arParams = [];
    /** @var array */
    public $arResult = [];
    /** @var HttpRequest */
    protected $request;
    private string $componentName = '';
    private string $templateName = '';

    public function __construct(mixed $component = null)
    {
        $this->request = Context::getCurrent()->getRequest();
    }

    /** No method of a module's component may have this name. */
    final public static function practiceRun(string $name, string $template, array $parameters): mixed
    {
        if (!self::findComponentDirectory($name)) {
            ShowError("'$name' is not a component");
            return false;
        }
        $component = new (self::includeComponentClass($name) ?: self::class)();
        [$component->componentName, $component->templateName] = [$name, $template ?: '.default'];
        $component->arParams = (array) $component->onPrepareComponentParams($parameters);
        foreach ($component->arParams as $key => $value) {
            $component->arParams["~$key"] = $value;
            $component->arParams[$key] = is_string($value) ? htmlspecialcharsbx($value) : $value;
        }
        return $component->executeComponent();
    }

    /** @return string the name of the class, or none */
    public static function includeComponentClass(string $componentName): string
    {
        static $classes = [];
        $file = self::findComponentDirectory($componentName) . '/class.php';
        if (!isset($classes[$componentName]) && is_file($file)) {
            require_once $file;
            $exists = static fn (string $class): bool => is_subclass_of($class, self::class)
                && (new ReflectionClass($class))->getFileName() === realpath($file);
            $classes[$componentName] = array_slice(array_filter(get_declared_classes(), $exists), -1)[0] ?? '';
        }
        return $classes[$componentName] ?? '';
    }

    public static function clearComponentCache(string $componentName, string $siteId = ''): void
    {
        Cache::createInstance()->cleanDir(($siteId ?: SITE_ID) . '/' . strtr($componentName, ':', '/'));
    }

    public function getName(): string
    {
        return $this->componentName;
    }

    public function getPath(): string|false
    {
        return getLocalPath('components/' . strtr($this->componentName, ':', '/'));
    }

    public function getTemplateName(): string
    {
        return $this->templateName;
    }

    /**
     * @param array $arParams
     * @return array
     */
    public function onPrepareComponentParams($arParams)
    {
        return $arParams;
    }

    /** @return mixed */
    public function executeComponent()
    {
        return $this->includeFile(self::findComponentDirectory($this->componentName) . '/component.php');
    }

    /** @return bool */
    public function startResultCache()
    {
        return true;
    }

    /** @return void */
    public function includeComponentTemplate(string $templatePage = '')
    {
        $directory = self::findComponentDirectory($this->componentName) . "/templates/$this->templateName";
        $page = "$directory/" . ($templatePage ?: 'template') . '.php';
        if (!is_file($page)) {
            ShowError("Cannot find '$this->templateName' template with page '$templatePage'");
            return;
        }
        array_map($this->includeFile(...), array_filter(["$directory/result_modifier.php", $page], 'is_file'));
    }

    public function includeComponentLang(string $relativePath = ''): void
    {
        $directory = self::findComponentDirectory($this->componentName);
        Loc::loadMessages("$directory/" . ($relativePath ?: 'component.php'));
    }

    private static function findComponentDirectory(string $name): string|false
    {
        return Loader::getLocal('components/' . strtr($name, ':', '/'))
            ?: (str_starts_with($name, 'bitrix:') ? Gaps::stop('component {name}', name: $name) : false);
    }

    private function includeFile(string $file): mixed
    {
        global $APPLICATION, $USER, $DB;
        $arParams = &$this->arParams;
        $arResult = &$this->arResult;
        $component = $this;
        return include $file;
    }
}
