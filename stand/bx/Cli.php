<?php

declare(strict_types=1);

namespace Bxshef;

final class Cli
{
    private const MODULE_COMMANDS = 'status, install, upgrade, uninstall, reset [--force], footprint, agents, '
        . 'run-agent, handlers, options';
    private const OTHER_COMMANDS = 'uf FIELD; sql QUERY; php CODE; render PATH; pages; snapshot; ping; clear-cache';

    /** @param list<string> $argv */
    public static function main(array $argv, string $documentRoot): int
    {
        ini_set('display_errors', 'stderr');
        ini_set('memory_limit', '1G');
        $output = new Output(in_array('--json', $argv, true));
        $kernel = null;
        try {
            $arguments = new Arguments($argv);
            $root = new Root($documentRoot);
            $input = $arguments->readInput();
            $kernel = new KernelProcess($root, $arguments->timeout, $arguments->attached);
            $result = self::dispatchCommand($arguments, $input, $root, $kernel, $output) ?? new Result();
        } catch (\Throwable $error) {
            $result = new Result(Result::REFUSED, Refusal::getReason($error));
        }
        $output->printResult($result, $kernel?->getLog() ?? '');
        return $result->getExitCode();
    }

    /** @param array<string, mixed> $input */
    private static function dispatchCommand(
        Arguments $arguments,
        array $input,
        Root $root,
        KernelProcess $kernel,
        Output $output,
    ): ?Result {
        $command = $arguments->getCommand();
        $getId = $arguments->getModuleId(...);
        $readCommands = new ReadCommands($root, $output);
        $runner = new CodeRunner($root, $kernel, $output);
        return match ($command) {
            'install', 'upgrade', 'uninstall' => (new ModuleLifecycle($root, $kernel, $output))
                ->runCommand($command, $getId()),
            'status' => $readCommands->printStatus($getId()),
            'agents' => $readCommands->printAgents($getId()),
            'options' => $readCommands->printOptions($getId()),
            'checksums' => $readCommands->printChecksums($getId()),
            'uf' => $readCommands->printUserField($arguments->getOperand(new Phrase('a field name'))),
            'sql' => $readCommands->runQuery($arguments->getOperand(new Phrase('a query'))),
            'footprint' => (new NamedFootprint($root, $getId()))->printFootprint($output),
            'reset' => (new NamedFootprint($root, $getId()))->removeFootprint($arguments->force, $kernel, $output),
            'run-agent' => $runner->runAgents($getId(), $input['earlierAgents'] ?? null),
            'handlers' => (new HandlerCheck($root, $kernel, $output))
                ->checkHandlers($getId(), $input['earlierHandlers'] ?? null),
            'pages' => (new PageCheck($kernel, $output))->checkPages(),
            'admin-pages' => (new AdminPageCheck($root, $kernel, $output))->checkPages($getId(), $input['paths'] ?? []),
            'php' => $runner->runSnippet($input['code'] ?? $arguments->getOperand(new Phrase('PHP code')), $input),
            'render' => $runner->renderPage(
                $arguments->getOperand(new Phrase('a path from the document root')),
                $input,
            ),
            'ping' => $runner->pingKernel(),
            'clear-cache' => $kernel->clearCache(),
            'snapshot' => (new Snapshot($root, $output))->streamState($input),
            'apply' => (new Edits($root, ($input['backup'] ?? true) ? new Backup($root) : null))
                ->applyEdits($input['edits'] ?? []),
            'restore-point' => (new State($root))->handleRestorePoint($input),
            '' => new Result(Result::REFUSED, self::getUsage()),
            default => throw new Refusal(
                'There is no command "{name}". {usage}',
                name: $command,
                usage: self::getUsage(),
            ),
        };
    }

    private static function getUsage(): Phrase
    {
        return new Phrase(
            'Usage: {syntax}. Commands: {onModule} (each with a module id); {others}.',
            syntax: 'php bx.php [--json] [--timeout SECONDS] COMMAND',
            onModule: self::MODULE_COMMANDS,
            others: self::OTHER_COMMANDS,
        );
    }
}
