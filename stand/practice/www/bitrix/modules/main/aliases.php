<?php

// Legacy class names that modules still use.

namespace Bitrix\Main;

return [
    Data\ICacheEngine::class => Data\CacheEngineInterface::class,
    Data\StaticHtmlCache::class => Composite\Page::class,
    Entity\Base::class => ORM\Entity::class,
    Entity\DataManager::class => ORM\Data\DataManager::class,
    Entity\AddResult::class => ORM\Data\AddResult::class,
    Entity\UpdateResult::class => ORM\Data\UpdateResult::class,
    Entity\DeleteResult::class => ORM\Data\DeleteResult::class,
    Entity\Result::class => ORM\Data\Result::class,
    Entity\Event::class => ORM\Event::class,
    Entity\EventResult::class => ORM\EventResult::class,
    Entity\EntityError::class => ORM\EntityError::class,
    Entity\Query::class => ORM\Query\Query::class,
    Entity\Query\Join::class => ORM\Query\Join::class,
    Entity\Query\Filter\ConditionTree::class => ORM\Query\Filter\ConditionTree::class,
    Entity\ReferenceField::class => ORM\Fields\Relations\Reference::class,
    Entity\Validator\Base::class => ORM\Fields\Validators\Validator::class,
    Entity\Field::class => ORM\Fields\Field::class,
    Entity\FieldError::class => ORM\Fields\FieldError::class,
    Entity\ScalarField::class => ORM\Fields\ScalarField::class,
    Entity\IntegerField::class => ORM\Fields\IntegerField::class,
    Entity\FloatField::class => ORM\Fields\FloatField::class,
    Entity\DecimalField::class => ORM\Fields\DecimalField::class,
    Entity\StringField::class => ORM\Fields\StringField::class,
    Entity\TextField::class => ORM\Fields\TextField::class,
    Entity\DateField::class => ORM\Fields\DateField::class,
    Entity\DatetimeField::class => ORM\Fields\DatetimeField::class,
    Entity\BooleanField::class => ORM\Fields\BooleanField::class,
    Entity\EnumField::class => ORM\Fields\EnumField::class,
    Entity\ExpressionField::class => ORM\Fields\ExpressionField::class,
    Entity\Validator\Length::class => ORM\Fields\Validators\LengthValidator::class,
    Entity\Validator\Range::class => ORM\Fields\Validators\RangeValidator::class,
    Entity\Validator\RegExp::class => ORM\Fields\Validators\RegExpValidator::class,
    Entity\Validator\Unique::class => ORM\Fields\Validators\UniqueValidator::class,
    Entity\Validator\Foreign::class => ORM\Fields\Validators\ForeignValidator::class,
    Entity\Validator\Enum::class => ORM\Fields\Validators\EnumValidator::class,
    Entity\Validator\Date::class => ORM\Fields\Validators\DateValidator::class,
];
