<?php

declare(strict_types=1);

namespace Bxshef;

/** Installs, upgrades and uninstalls a module as the admin page does, with one request per wizard step. */
final class ModuleLifecycle
{
    private const MAX_STEPS = 20;

    private int $stepCount = 0;
    /** @var list<string> the text fields of the last form that had no default and were submitted empty */
    private array $emptyFields = [];

    public function __construct(
        private readonly Root $root,
        private readonly KernelProcess $kernel,
        private readonly Output $output,
    ) {
    }

    /** @param 'install'|'upgrade'|'uninstall' $command */
    public function runCommand(string $command, string $id): Result
    {
        if ($this->root->findModuleDirectory($id) === null) {
            throw new Refusal('{id} is in neither local/modules nor bitrix/modules.', id: $id);
        }
        if ($this->isRegistered($id) === ($command === 'install')) {
            throw $command === 'install'
                ? new Refusal('{id} is already installed.', id: $id)
                : new Refusal('{id} is not installed.', id: $id);
        }
        $result = $this->runWizard($id, $command);
        $isRegistered = $this->isRegistered($id);
        if ($result->outcome === Result::FATAL) {
            $this->output->printLine('FATAL', $result->message);
        }
        $this->output->printLine('registered', $isRegistered ? 'yes' : 'no');
        $data = $result->data + [
            'registered' => $isRegistered,
            'steps' => $this->stepCount,
            'blanks' => $this->emptyFields,
        ];
        return new Result($result->outcome, $result->message, $data);
    }

    private function runWizard(string $id, string $command): Result
    {
        $isUninstall = $command === 'uninstall';
        $method = $isUninstall ? 'DoUninstall' : 'DoInstall';
        $request = ['action' => 'installer', 'admin' => true, 'module' => $id, 'method' => $method];
        $request['url'] = '/bitrix/admin/partner_modules.php';
        $query = ['id' => $id, 'lang' => 'ru', $isUninstall ? 'uninstall' : 'install' => 'Y'];
        $form = null;
        $submittedFields = [];
        while ($this->stepCount < self::MAX_STEPS) {
            $this->stepCount++;
            $reply = $this->kernel->sendRequest($request + ($form?->buildRequest($query) ?? ['get' => $query]));
            $result = $reply->getResult(mayExit: true);
            if (!$result->isOk()) {
                return $result;
            }
            if (isset($reply->record['noInstaller'])) {
                $class = strtr($id, '.', '_');
                return Result::createFailure(new Phrase('install/index.php declares no class {name}.', name: $class));
            }
            $messageSuffix = $reply->record['complaint'] === ''
                ? $reply->formatOutputTail()
                : ": {$reply->record['complaint']}";
            if ($reply->record['returnedFalse'] ?? false) {
                return Result::createFailure(new Phrase(
                    '{method} returned false{ending}',
                    method: $method,
                    ending: $messageSuffix,
                ));
            }
            $hasTargetState = $this->isRegistered($id) !== $isUninstall;
            // In an upgrade the module is registered from the start, so registration does not imply completion.
            $isComplete = $hasTargetState && ($command !== 'upgrade' || $this->stepCount > 1);
            $form = WizardForm::findNextStep($reply->output, $isUninstall, $isComplete)
                ?? WizardForm::fromRedirect($isComplete ? null : $reply->record['redirect'] ?? null, $isUninstall);
            $isRepeated = $form !== null && in_array($form->fields, $submittedFields, true);
            if ($hasTargetState && ($form === null || $isRepeated)) {
                $this->warnOfAbnormalCompletion($method, $reply);
                return new Result();
            }
            if ($form === null || $isRepeated) {
                return Result::createFailure(self::describeIncompleteWizard($method, $isRepeated, $messageSuffix));
            }
            $request['session'] = $reply->record['session'];
            $submittedFields[] = $form->fields;
            $this->emptyFields = $form->emptyFields;
        }
        return Result::createFailure(new Phrase(
            'The wizard did not end after {steps} steps.',
            steps: $this->stepCount,
        ));
    }

    private static function describeIncompleteWizard(string $method, bool $isRepeated, string $messageSuffix): Phrase
    {
        $summary = $isRepeated
            ? new Phrase('{method} keeps showing the same form', method: $method)
            : new Phrase('{method} ended', method: $method);
        return $method === 'DoUninstall'
            ? new Phrase('{what}, and the module is still registered{ending}', what: $summary, ending: $messageSuffix)
            : new Phrase('{what}, and the module is not registered{ending}', what: $summary, ending: $messageSuffix);
    }

    /** Warns of a recorded error or an early exit. The admin page treats both as success, and both can be harmless. */
    private function warnOfAbnormalCompletion(string $method, KernelReply $reply): void
    {
        if ($reply->record['complaint'] !== '') {
            $this->output->printLine('warning', new Phrase(
                '{method} went on after an error: {error}',
                method: $method,
                error: $reply->record['complaint'],
            ));
        }
        if (!$reply->record['finished'] && !$reply->record['showedAdminPage']) {
            $this->output->printLine('warning', new Phrase(
                '{method} ended with exit, die or a redirect{ending}',
                method: $method,
                ending: $reply->formatOutputTail(),
            ));
        }
    }

    private function isRegistered(string $id): bool
    {
        return Database::connect($this->root)->fetchRows('SELECT ID FROM b_module WHERE ID = ?', $id) !== [];
    }
}
