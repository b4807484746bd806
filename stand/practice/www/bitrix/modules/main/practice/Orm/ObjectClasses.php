<?php

namespace Practice\Orm;

use Bitrix\Main\ORM\Data\DataManager;
use Bitrix\Main\ORM\Entity;
use Bitrix\Main\ORM\Objectify\Collection;
use Bitrix\Main\ORM\Objectify\EntityObject;

/** EO_Book and EO_Book_Collection, which the kernel declares for BookTable on first use. */
final class ObjectClasses
{
    /** @param class-string<EntityObject|Collection> $base */
    public static function declareClass(Entity $entity, string $base): string
    {
        $name = "EO_{$entity->getName()}" . ($base === Collection::class ? '_Collection' : '');
        if (!class_exists($entity->getNamespace() . $name, false)) {
            $namespace = trim($entity->getNamespace(), '\\');
            $table = $entity->getDataClass();
            eval("namespace $namespace { class $name extends \\$base { public static \$dataClass = $table::class; } }");
        }
        return $entity->getNamespace() . $name;
    }

    public static function loadClass(string $class): bool
    {
        preg_match('/^(.*)\bEO_(\w+?)(_Collection)?$/D', $class, $match);
        return $match && is_subclass_of($table = "$match[1]$match[2]Table", DataManager::class)
            && self::declareClass($table::getEntity(), isset($match[3]) ? Collection::class : EntityObject::class);
    }
}
