<?php

namespace Bitrix\Main\ORM\Fields;

use Bitrix\Main\Web\Json;

class ArrayField extends ScalarField
{
    /** @return $this */
    public function configureSerializationJson()
    {
        return $this->configure('serializationType', 'json');
    }

    /** @return $this */
    public function configureSerializationPhp()
    {
        return $this->configure('serializationType', 'php');
    }

    /** @return $this */
    public function configureSerializeCallback(mixed $callback)
    {
        return $this->configure('encode', $callback);
    }

    /** @return $this */
    public function configureUnserializeCallback(mixed $callback)
    {
        return $this->configure('decode', $callback);
    }

    /** @return bool */
    public function isValueEmpty(mixed $value)
    {
        return $value === [] || parent::isValueEmpty($value);
    }

    /** @return list<callable> */
    public function getSaveDataModifiers()
    {
        $encode = $this->getParameter('encode') ?? ($this->usesPhpSerialization() ? serialize(...) : Json::encode(...));
        return [...parent::getSaveDataModifiers(), static fn (mixed $value): mixed => $encode($value)];
    }

    /** @return list<callable> */
    public function getFetchDataModifiers()
    {
        $decode = $this->getParameter('decode')
            ?? ($this->usesPhpSerialization() ? unserialize(...) : Json::decode(...));
        return [static fn (?string $text): mixed => $text ? $decode($text) : [], ...parent::getFetchDataModifiers()];
    }

    public function getColumnType(): string
    {
        return 'text';
    }

    private function usesPhpSerialization(): bool
    {
        return $this->getParameter('serializationType') === 'php';
    }
}
