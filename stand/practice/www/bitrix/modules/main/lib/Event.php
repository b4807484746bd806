<?php

namespace Bitrix\Main;

use Practice\Partial;

class Event
{
    use Partial;

    /** @var list<EventResult> */
    protected $results = [];

    /** @param array $parameters */
    public function __construct(protected $moduleId, protected $type, protected $parameters = [])
    {
    }

    /** @return string */
    public function getModuleId()
    {
        return $this->moduleId;
    }

    /** @return string */
    public function getEventType()
    {
        return $this->type;
    }

    /** @return array */
    public function getParameters()
    {
        return $this->parameters;
    }

    /** @return mixed */
    public function getParameter(mixed $key)
    {
        return $this->parameters[$key] ?? null;
    }

    /** @return list<EventResult> */
    public function getResults()
    {
        return $this->results;
    }

    /** @return void */
    public function addResult(EventResult $result)
    {
        $this->results[] = $result;
    }

    /** @return void */
    public function send(mixed $sender = null)
    {
        EventManager::getInstance()->send($this);
    }
}
