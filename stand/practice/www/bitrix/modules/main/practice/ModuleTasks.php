<?php

namespace Practice;

/** The access levels that an installer's GetModuleTasks describes, and their operations. */
final class ModuleTasks
{
    /** @param array<string, array{LETTER?: string, BINDING?: string, OPERATIONS?: list<string>}> $tasks */
    public static function installTasks(string $moduleId, array $tasks): void
    {
        foreach ($tasks as $name => $task) {
            $owner = ['MODULE_ID' => $moduleId, 'BINDING' => $task['BINDING'] ?? 'module'];
            $id = self::findOrInsertRow(
                'b_task',
                ['NAME' => $name, 'LETTER' => $task['LETTER'] ?? '', 'SYS' => 'Y'] + $owner,
            );
            foreach ($task['OPERATIONS'] ?? [] as $operation) {
                $link = [
                    'TASK_ID' => $id,
                    'OPERATION_ID' => self::findOrInsertRow('b_operation', ['NAME' => $operation] + $owner),
                ];
                Rows::insertRow('b_task_operation', $link, 'INSERT IGNORE');
            }
        }
    }

    public static function uninstallTasks(string $moduleId): void
    {
        foreach (Rows::selectRows('b_task', ['MODULE_ID' => $moduleId]) as $task) {
            Rows::deleteRows('b_task_operation', ['TASK_ID' => $task['ID']]);
        }
        Rows::deleteRows('b_task', ['MODULE_ID' => $moduleId]);
        Rows::deleteRows('b_operation', ['MODULE_ID' => $moduleId]);
    }

    private static function findOrInsertRow(string $table, array $row): int
    {
        return Rows::selectRows($table, $row)->fetch()['ID'] ?? Rows::insertRow($table, $row);
    }
}
