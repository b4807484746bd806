<?php

namespace Bitrix\Highloadblock;

use Bitrix\Highloadblock\Practice\BlockColumns;
use Bitrix\Main\ORM\Data\AddResult;
use Bitrix\Main\ORM\Data\DeleteResult;
use Bitrix\Main\ORM\Data\UpdateResult;
use Bitrix\Main\ORM\Fields\IntegerField;
use Practice\Gaps;
use Practice\UserFields\UserFieldTypes;

/** The records of a block. `compileEntity` declares the class, with the block's row as BLOCK. */
abstract class DataManager extends \Bitrix\Main\ORM\Data\DataManager
{
    /** @return array */
    public static function getHighloadBlock()
    {
        return defined('static::BLOCK') ? static::BLOCK : Gaps::stop("a module's own class of a highload block");
    }

    /** @return string */
    public static function getTableName()
    {
        return static::getHighloadBlock()['TABLE_NAME'];
    }

    /** @return array */
    public static function getMap()
    {
        $key = new IntegerField('ID', ['primary' => true, 'autocomplete' => true]);
        return [$key, ...array_map(UserFieldTypes::createField(...), self::getBlockColumns()->getUserFields())];
    }

    /** @return AddResult */
    public static function add(array $data)
    {
        $result = parent::add($data);
        $result->isSuccess() && self::getBlockColumns()->storeMultipleValues($result->getId(), $result->getData());
        return $result;
    }

    /** @return UpdateResult */
    public static function update(mixed $primary, array $data)
    {
        $result = parent::update($primary, $data);
        $result->isSuccess() && self::getBlockColumns()->storeMultipleValues($result->getId(), $result->getData());
        return $result;
    }

    /** @return DeleteResult */
    public static function delete(mixed $primary)
    {
        $result = parent::delete($primary);
        $emptyValues = array_fill_keys(array_keys(self::getBlockColumns()->getUserFields()), []);
        $result->isSuccess() && self::getBlockColumns()->storeMultipleValues(current((array) $primary), $emptyValues);
        return $result;
    }

    private static function getBlockColumns(): BlockColumns
    {
        return new BlockColumns((int) static::getHighloadBlock()['ID']);
    }
}
