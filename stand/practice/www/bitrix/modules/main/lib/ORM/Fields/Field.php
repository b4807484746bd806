<?php

namespace Bitrix\Main\ORM\Fields;

use Bitrix\Main\ORM\Entity;
use Bitrix\Main\ORM\Fields\Validators\Validator;
use Practice\Partial;

// The classes that modules extend leave return types out, as the real ones do: an override may not have one.
abstract class Field
{
    use Partial;

    /** @var Entity|null */
    protected $entity;
    /** @var array<string, mixed> each documented one is read; any other, such as 'autoincrement', means nothing */
    protected array $settings;
    private array $added = ['validation' => [], 'save_data_modification' => [], 'fetch_data_modification' => []];

    /**
     * @param string $name
     * @param array $parameters
     */
    public function __construct(protected $name, $parameters = [])
    {
        $this->settings = (array) $parameters;
    }

    /** @return string */
    public function getName()
    {
        return $this->name;
    }

    /** @return string */
    public function getTitle()
    {
        return $this->settings['title'] ?? $this->name;
    }

    /** @return $this */
    public function configureTitle(mixed $title)
    {
        return $this->configure('title', $title);
    }

    /** @return mixed */
    public function getParameter(mixed $name)
    {
        return $this->settings[$name] ?? null;
    }

    /** @return Entity|null */
    public function getEntity()
    {
        return $this->entity;
    }

    /** @return void */
    public function setEntity(Entity $entity)
    {
        $this->entity = $entity;
    }

    /** @return list<callable|Validator> */
    public function getValidators()
    {
        return $this->getCallbacks('validation');
    }

    /** @return $this */
    public function addValidator(mixed $validator)
    {
        $this->added['validation'][] = $validator;
        return $this;
    }

    /** @return $this */
    public function addSaveDataModifier(mixed $modifier)
    {
        $this->added['save_data_modification'][] = $modifier;
        return $this;
    }

    /** @return $this */
    public function addFetchDataModifier(mixed $modifier)
    {
        $this->added['fetch_data_modification'][] = $modifier;
        return $this;
    }

    /** @return list<callable> */
    public function getSaveDataModifiers()
    {
        $serializing = $this->getParameter('serialized') ? [static fn (mixed $value): string => serialize($value)] : [];
        return [...$this->getCallbacks('save_data_modification'), ...$serializing];
    }

    /** @return list<callable> */
    public function getFetchDataModifiers()
    {
        $unserialize = static fn (?string $text): mixed => $text ? unserialize($text) : null;
        $serializing = $this->getParameter('serialized') ? [$unserialize] : [];
        return [...$serializing, ...$this->getCallbacks('fetch_data_modification')];
    }

    final protected function configure(string $setting, mixed $value): static
    {
        $this->settings[$setting] = $value;
        return $this;
    }

    /** These settings hold a function that returns the list. */
    private function getCallbacks(string $setting): array
    {
        $list = isset($this->settings[$setting]) ? call_user_func($this->settings[$setting]) : [];
        return [...array_values($list), ...$this->added[$setting]];
    }
}
