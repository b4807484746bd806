<?php

declare(strict_types=1);

namespace Acme\Lib\Install;

use Acme\Lib\Agent\Interval;
use CAgent;

final class AgentStep implements Step
{
    public function __construct(private readonly string $agentClass, private readonly Interval $interval)
    {
    }

    public function apply(string $moduleId): void
    {
        $this->revert($moduleId);
        CAgent::AddAgent($this->callString(), $moduleId, 'N', $this->interval->value);
    }

    public function revert(string $moduleId): void
    {
        CAgent::RemoveAgent($this->callString(), $moduleId);
    }

    /** Класс агента здесь не загрузить: его модуль ещё не подключён. */
    private function callString(): string
    {
        return '\\' . ltrim($this->agentClass, '\\') . '::run();';
    }
}
