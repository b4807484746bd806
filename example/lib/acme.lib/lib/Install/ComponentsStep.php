<?php

declare(strict_types=1);

namespace Acme\Lib\Install;

/** Раскладывает компоненты модуля в local/components/<идентификатор модуля>. */
final class ComponentsStep implements Step
{
    /** @param string $source папка, в которой лежат папки компонентов */
    public function __construct(private readonly string $source)
    {
    }

    public function apply(string $moduleId): void
    {
        CopyDirFiles($this->source, "$_SERVER[DOCUMENT_ROOT]/local/components/$moduleId", true, true);
    }

    public function revert(string $moduleId): void
    {
        DeleteDirFilesEx("/local/components/$moduleId");
    }
}
