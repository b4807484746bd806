<?php

namespace Bitrix\Highloadblock;

use Bitrix\Highloadblock\Practice\BlockColumns;
use Bitrix\Main\Application;
use Bitrix\Main\ORM\Data\AddResult;
use Bitrix\Main\ORM\Data\DeleteResult;
use Bitrix\Main\ORM\Data\UpdateResult;
use Bitrix\Main\ORM\Entity;
use Bitrix\Main\ORM\Fields\ExpressionField;
use Bitrix\Main\ORM\Fields\IntegerField;
use Bitrix\Main\ORM\Fields\Relations\Reference;
use Bitrix\Main\ORM\Fields\Validators\RegExpValidator;
use Bitrix\Main\ORM\Fields\Validators\UniqueValidator;
use Bitrix\Main\ORM\Query\Join;
use Bitrix\Main\SystemException;
use Practice\Orm\KernelTable;
use Practice\Rows;

/** A block consists of its row in this table, its own table, and the user fields of the entity HLBLOCK_<ID>. */
class HighloadBlockTable extends KernelTable
{
    /** @return string */
    public static function getTableName()
    {
        return 'b_hlblock_entity';
    }

    /** @return array */
    public static function getMap()
    {
        $map = parent::getMap();
        $map['NAME']->addValidator(new RegExpValidator('/^(?!(?i:Collection|.*Table)$)[A-Z][A-Za-z0-9]{0,99}$/D'));
        $map['TABLE_NAME']->addValidator(new RegExpValidator('/^[a-z0-9_]{1,64}$/D'));
        $isAvailable = static fn (string $name, ?array $key): bool|string =>
            !Application::getConnection()->isTableExists($name)
            || ($key && self::getRowById($key)['TABLE_NAME'] === $name) ?: "The table $name already exists.";
        $count = "SELECT COUNT(ID) FROM b_user_field WHERE ENTITY_ID = CONCAT('HLBLOCK_', %s)";
        $language = Join::on('this.ID', 'ref.ID')->where('ref.LID', LANGUAGE_ID);
        return [
            $map['ID'],
            $map['NAME']->addValidator(new UniqueValidator('A block named #VALUE# already exists.')),
            $map['TABLE_NAME']->addValidator($isAvailable),
            new ExpressionField('FIELDS_COUNT', "($count)", 'ID'),
            new Reference('LANG', HighloadBlockLangTable::class, $language),
        ];
    }

    /** @return AddResult */
    public static function add(array $data)
    {
        $result = parent::add($data);
        $key = new IntegerField('ID', ['primary' => true, 'autocomplete' => true]);
        $result->isSuccess() && Application::getConnection()->createTable($data['TABLE_NAME'], ['ID' => $key]);
        return $result;
    }

    /** @return UpdateResult */
    public static function update(mixed $primary, array $data)
    {
        $block = self::getRowById($primary);
        $result = parent::update($primary, $data);
        if ($block && $result->isSuccess() && ($data['TABLE_NAME'] ?? $block['TABLE_NAME']) !== $block['TABLE_NAME']) {
            (new BlockColumns((int) $block['ID']))->renameTables($block['TABLE_NAME']);
        }
        return $result;
    }

    /** @return DeleteResult */
    public static function delete(mixed $primary)
    {
        if ($block = self::getRowById($primary)) {
            (new \CUserTypeEntity())->DropEntity(self::compileEntityId($block['ID']));
            Rows::deleteRows('b_hlblock_entity_lang', ['ID' => $block['ID']]);
            Application::getConnection()->dropTable($block['TABLE_NAME']);
        }
        return parent::delete($primary);
    }

    public static function compileEntityId(mixed $id): string
    {
        return "HLBLOCK_$id";
    }

    /** @param array|int|string $hlblock its row, id or name */
    public static function resolveHighloadblock(mixed $hlblock): ?array
    {
        $key = is_numeric($hlblock) ? '=ID' : '=NAME';
        $block = is_array($hlblock) || !$hlblock ? $hlblock : self::getRow(['filter' => [$key => $hlblock]]);
        return isset($block['ID'], $block['TABLE_NAME']) && preg_match('/^[a-z]\w*$/iD', $block['NAME'] ?? '')
            ? $block
            : null;
    }

    /** Declares the class <NAME>Table. With `$force`, its fields are reloaded. */
    public static function compileEntity(mixed $hlblock, bool $force = false): Entity
    {
        $block = self::resolveHighloadblock($hlblock)
            ?? throw new SystemException('Invalid highloadblock description.');
        $class = "$block[NAME]Table";
        if (!class_exists($class, false)) {
            $constant = 'protected const BLOCK = ' . var_export($block, true);
            eval("class $class extends " . DataManager::class . " { $constant; }");
        }
        $force && Entity::destroy($class);
        return $class::getEntity();
    }
}
