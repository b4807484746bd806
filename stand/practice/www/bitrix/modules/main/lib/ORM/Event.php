<?php

namespace Bitrix\Main\ORM;

class Event extends \Bitrix\Main\Event
{
    public function __construct(protected Entity $entity, string $type, array $parameters = [])
    {
        parent::__construct($entity->getModule(), $type, $parameters);
    }

    public function getEntity(): Entity
    {
        return $this->entity;
    }

    /** The table's own method runs first. Other handlers subscribe as `BookOnAdd` or `\Acme\Shop\Book::OnAdd`. */
    public function send(mixed $sender = null): void
    {
        [$type, $name] = [$this->type, $this->entity->getName()];
        $class = $this->entity->getDataClass();
        $tableResult = method_exists($class, $type) ? $class::$type($this) : null;
        $tableResult instanceof EventResult && $this->addResult($tableResult);
        foreach ([$name . $type, "{$this->entity->getNamespace()}$name::$type"] as $this->type) {
            parent::send($sender);
        }
        $this->type = $type;
    }

    /** @return list<EntityError> */
    public function getErrors(): array
    {
        return array_merge(
            ...array_map(static fn (EventResult $result): array => $result->getErrors(), $this->getOrmResults()),
        );
    }

    public function mergeFields(array $data): array
    {
        foreach ($this->getOrmResults() as $result) {
            $data = array_diff_key(array_replace($data, $result->getModified()), array_flip($result->getUnset()));
        }
        return $data;
    }

    /** @return list<EventResult> */
    private function getOrmResults(): array
    {
        return array_values(array_filter(
            $this->results,
            static fn (object $result): bool => $result instanceof EventResult,
        ));
    }
}
