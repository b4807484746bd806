<?php

declare(strict_types=1);

namespace Bxshef;

/** Checks that a module's event handlers are callable as registered, since most of their events never fire here. */
final class HandlerCheck
{
    public function __construct(
        private readonly Root $root,
        private readonly KernelProcess $kernel,
        private readonly Output $output,
    ) {
    }

    /** @param list<string>|null $earlierIds preexisting handlers; if given, new ones of any module are checked */
    public function checkHandlers(string $id, ?array $earlierIds): Result
    {
        $database = Database::connect($this->root);
        $installedModules = [
            'main',
            ...array_column($database->fetchRows('SELECT LOWER(ID) AS ID FROM b_module'), 'ID'),
        ];
        $groups = [];
        foreach ($database->fetchRows('SELECT * FROM b_module_to_module ORDER BY ID') as $row) {
            $row['FROM_MODULE_ID'] = strtolower((string) $row['FROM_MODULE_ID']);
            $row['TO_MODULE_ID'] = strtolower((string) $row['TO_MODULE_ID']);
            if ($row['TO_MODULE_ID'] === $id || ($earlierIds !== null && !in_array($row['ID'], $earlierIds, true))) {
                $groups["$row[FROM_MODULE_ID] $row[TO_MODULE_ID] $row[TO_CLASS] $row[TO_PATH]"][] = $row;
            }
        }
        $results = [];
        // One process per group: a class that fails to load terminates its process, and must not hide other results.
        foreach ($groups as $handlers) {
            array_push($results, ...$this->checkGroup($id, $handlers, $installedModules));
        }
        return Result::combineResults($results);
    }

    /**
     * @param non-empty-list<array<string, ?string>> $handlers
     * @param list<string> $installedModules
     * @return list<Result>
     */
    private function checkGroup(string $id, array $handlers, array $installedModules): array
    {
        ['FROM_MODULE_ID' => $sender, 'TO_MODULE_ID' => $owner] = $handlers[0];
        $modules = array_values(array_unique([...array_intersect([$sender], $installedModules), $owner ?: 'main']));
        $reply = $this->resolveHandlers(['action' => 'handlers', 'modules' => $modules, 'handlers' => $handlers]);
        $results = [];
        foreach ($handlers as $index => $handler) {
            $target = implode('::', array_filter([$handler['TO_CLASS'], $handler['TO_METHOD']])) ?: $handler['TO_PATH'];
            $name = rtrim("$sender:$handler[MESSAGE_ID] -> $target", ' ->');
            $resolution = $reply->record['handlers'][$index] ?? [];
            $location = isset($resolution['file'])
                ? $this->root->relativizePaths("$resolution[file]:$resolution[line]")
                : $this->findRegistration($id, $handler);
            $loadResult = $reply->getResult();
            $notIncluded = $reply->record['notIncluded'] ?? null;
            $problem = match (true) {
                !$loadResult->isOk() => $loadResult->message,
                $notIncluded !== null => new Phrase('{module} cannot be included', module: $notIncluded),
                default => isset($resolution['problem']) ? Phrase::fromJson($resolution['problem']) : null,
            };
            $data = $loadResult->data + [
                'name' => $name,
                'event' => $handler['MESSAGE_ID'],
                'class' => $handler['TO_CLASS'],
                'method' => $handler['TO_METHOD'],
                'place' => $location,
                'loaded' => isset($resolution['file']),
                'catchAll' => $resolution['catchAll'] ?? null,
                'declined' => in_array($notIncluded, $installedModules, true),
                'absentSender' => in_array($sender, ['', ...$installedModules], true) ? null : $sender,
            ];
            $message = $problem === null
                ? new Phrase('{name} can be called ({location})', name: $name, location: $location)
                : new Phrase(
                    '{name} cannot be called ({location}): {why}',
                    name: $name,
                    location: $location,
                    why: $problem,
                );
            $outcome = $problem !== null && $loadResult->isOk() ? Result::FAILED : $loadResult->outcome;
            $results[] = $result = new Result($outcome, $message, $data);
            $this->output->printCheckResult('handler', $result, $reply->log);
        }
        return $results;
    }

    /**
     * Retries in the admin section, since a module may load its admin handlers only there.
     *
     * @param array<string, mixed> $request
     */
    private function resolveHandlers(array $request): KernelReply
    {
        $isLoaded = static fn (KernelReply $reply): bool => isset($reply->record['handlers'][0]['file']);
        $publicReply = $this->kernel->sendRequest($request);
        if ($isLoaded($publicReply) || $publicReply->getResult()->outcome === Result::TIMEOUT) {
            return $publicReply;
        }
        $adminReply = $this->kernel->sendRequest($request + ['url' => '/bitrix/admin/index.php', 'admin' => true]);
        return $isLoaded($adminReply) ? $adminReply : $publicReply;
    }

    /**
     * Returns the location of the installer's first line that names `$handler`; the table records no origin.
     *
     * @param array<string, ?string> $handler
     */
    private function findRegistration(string $id, array $handler): string
    {
        $installer = "{$this->root->findModuleDirectory($id)}/install/index.php";
        $lines = @file("{$this->root->path}/$installer") ?: [];
        foreach (array_filter([$handler['TO_METHOD'], $handler['TO_PATH'], $handler['MESSAGE_ID']]) as $searchTerm) {
            $index = array_key_first(preg_grep('/[\'"]' . preg_quote($searchTerm, '/') . '[\'"]/', $lines));
            if ($index !== null) {
                return "$installer:" . ($index + 1);
            }
        }
        return $installer;
    }
}
