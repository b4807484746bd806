<?php

declare(strict_types=1);

namespace Acme\Lib\Install;

use Bitrix\Main\Config\Option;
use Bitrix\Main\ModuleManager;

final class Installer
{
    /** @var list<Step> */
    private array $steps = [];

    public function __construct(private readonly string $moduleId)
    {
    }

    public function add(Step $step): self
    {
        $this->steps[] = $step;

        return $this;
    }

    public function install(): void
    {
        if (!ModuleManager::isModuleInstalled($this->moduleId)) {
            ModuleManager::registerModule($this->moduleId);
        }
        foreach ($this->steps as $step) {
            $step->apply($this->moduleId);
        }
    }

    public function uninstall(): void
    {
        foreach (array_reverse($this->steps) as $step) {
            $step->revert($this->moduleId);
        }
        Option::delete($this->moduleId);
        ModuleManager::unRegisterModule($this->moduleId);
    }
}
