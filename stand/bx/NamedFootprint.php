<?php

declare(strict_types=1);

namespace Bxshef;

/** The manual `footprint` and `reset` commands. They match by module id only, so no verdict depends on them. */
final class NamedFootprint
{
    private const ASSET_DIRECTORIES = [
        'bitrix/js', 'bitrix/css', 'bitrix/tmp', 'upload', 'upload/tmp', 'local/js', 'local/css', 'local/components',
    ];
    private const CORE_DIRECTORIES = [
        'bitrix/components', 'bitrix/gadgets', 'bitrix/images', 'bitrix/php_interface', 'bitrix/templates',
        'bitrix/themes', 'bitrix/tools',
    ];

    private readonly Database $database;
    private readonly string $prefix;

    public function __construct(private readonly Root $root, private readonly string $id)
    {
        $this->database = Database::connect($root);
        $this->prefix = strtr($id, '.', '_');
    }

    public function printFootprint(Output $output): void
    {
        foreach ($this->listRowQueries() as [$type, $label, $source, $value]) {
            foreach ($this->database->fetchRows("SELECT $label AS LABEL FROM $source", $value) as $row) {
                $output->printLine($type, (string) $row['LABEL']);
            }
        }
        foreach ($this->findPaths() as $path => $type) {
            $output->printLine($type, $path);
        }
    }

    public function removeFootprint(bool $force, KernelProcess $kernel, Output $output): Result
    {
        if (ctype_alnum($this->id) && !is_dir("{$this->root->path}/local/modules/$this->id")) {
            throw new Refusal('{id} is a module of the product itself, which reset never removes.', id: $this->id);
        }
        if (!$force && !str_starts_with($this->id, 'acme.')) {
            throw new Refusal('reset takes only acme.* modules. Add --force to remove {id}.', id: $this->id);
        }
        // User fields and smart processes own tables, which only their APIs remove in full.
        $fields = [];
        [$backup, $dump] = [new Backup($this->root), new SqlDump($this->database)];
        foreach ($this->listRowQueries() as [$type, $label, $source, $value]) {
            $rows = $this->database->fetchRows("SELECT $label AS LABEL FROM $source", $value);
            foreach ($rows as $row) {
                $output->printLine($type === 'smart' ? 'kept' : 'removed', "$type $row[LABEL]");
            }
            if ($rows !== [] && $type !== 'smart') {
                [$table, $condition] = explode(' WHERE ', $this->database->bindValues($source, [$value]), 2);
                $backup->saveStatements("rows $table", $dump->dumpRows($table, $condition));
            }
            match ($type) {
                'uf' => $fields = $this->database->fetchRows("SELECT * FROM $source", $value),
                'smart' => null,
                default => $this->database->execute("DELETE FROM $source", $value),
            };
        }
        (new UserFieldBackup($this->database, $dump, $backup))->saveFields($fields);
        foreach ($this->findPaths() as $path => $type) {
            $isRemovable = $type !== 'CORE-TOUCHED' && !str_starts_with($path, 'bitrix/modules/');
            if ($isRemovable) {
                $backup->movePath($path);
            }
            $output->printLine($isRemovable ? 'removed' : 'kept', "$type $path");
        }
        foreach ($backup->getSummary() as ['directory' => $directory]) {
            $output->printLine('backup', $directory);
        }
        $clearResult = $kernel->clearCache();
        $deleteRequest = ['action' => 'delete-fields', 'ids' => array_column($fields, 'ID')];
        return $clearResult->isOk() ? $kernel->sendRequest($deleteRequest)->getResult() : $clearResult;
    }

    /** @return list<array{string, string, string, string}> record type, label SQL, FROM clause and bound value */
    private function listRowQueries(): array
    {
        $upperPrefix = strtoupper($this->prefix);
        $handlerLabel = "CONCAT(FROM_MODULE_ID, ':', MESSAGE_ID, ' -> ', CONCAT_WS('::', TO_CLASS, TO_METHOD))";
        $fieldLabel = "CONCAT(ENTITY_ID, ':', FIELD_NAME)";
        $queries = [
            ['registered', 'ID', 'b_module WHERE ID = ?', $this->id],
            ['agent', 'NAME', 'b_agent WHERE MODULE_ID = ?', $this->id],
            ['option', 'NAME', 'b_option WHERE MODULE_ID = ?', $this->id],
            ['option', "CONCAT(NAME, '@', SITE_ID)", 'b_option_site WHERE MODULE_ID = ?', $this->id],
            ['event', $handlerLabel, 'b_module_to_module WHERE TO_MODULE_ID = ?', $this->id],
            ['uf', $fieldLabel, 'b_user_field WHERE FIELD_NAME REGEXP ?', "^UF_(CRM_)?$upperPrefix(_|$)"],
        ];
        if ($this->database->hasTable('b_crm_dynamic_type')) {
            $queries[] = ['smart', 'TITLE', 'b_crm_dynamic_type WHERE UPPER(CODE) REGEXP ?', "^$upperPrefix(_|$)"];
        }
        return $queries;
    }

    /** @return \Generator<string, string> record types by path */
    private function findPaths(): \Generator
    {
        $directory = $this->root->findModuleDirectory($this->id);
        if ($directory !== null) {
            yield $directory => 'module-dir';
        }
        foreach ($this->root->listEntries('bitrix/admin') as $name) {
            if (fnmatch("{$this->prefix}_*.php", $name)) {
                yield "bitrix/admin/$name" => 'admin';
            }
        }
        foreach (['dir' => self::ASSET_DIRECTORIES, 'CORE-TOUCHED' => self::CORE_DIRECTORIES] as $type => $parents) {
            foreach ($parents as $parent) {
                foreach (array_intersect($this->root->listEntries($parent), [$this->id, $this->prefix]) as $name) {
                    yield "$parent/$name" => $type;
                }
            }
        }
    }
}
