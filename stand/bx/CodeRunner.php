<?php

declare(strict_types=1);

namespace Bxshef;

/** Runs a module's agents, a snippet or a page with the kernel started. */
final class CodeRunner
{
    public function __construct(
        private readonly Root $root,
        private readonly KernelProcess $kernel,
        private readonly Output $output,
    ) {
    }

    public function pingKernel(): Result
    {
        $result = $this->kernel->sendRequest(['action' => 'ping', 'admin' => true])->getResult();
        $extensions = array_map('strtolower', get_loaded_extensions());
        $php = ['version' => PHP_MAJOR_VERSION . '.' . PHP_MINOR_VERSION, 'extensions' => $extensions];
        return $result->isOk() ? new Result(data: ['php' => $php]) : $result;
    }

    /**
     * Runs each active agent once, whether due or not. The kernel's own runner is not used, since it only logs errors.
     *
     * @param list<string>|null $earlierIds preexisting agents; if given, new agents of no installed module run too
     */
    public function runAgents(string $id, ?array $earlierIds): Result
    {
        $database = Database::connect($this->root);
        $installedModules = ['main', ...array_column($database->fetchRows('SELECT ID FROM b_module'), 'ID')];
        $agents = array_filter(
            $database->fetchRows("SELECT ID, NAME, MODULE_ID FROM b_agent WHERE ACTIVE = 'Y' ORDER BY SORT DESC, ID"),
            static fn (array $agent): bool => strcasecmp((string) $agent['MODULE_ID'], $id) === 0
                || ($earlierIds !== null && !in_array($agent['ID'], $earlierIds, true)
                    && !in_array($agent['MODULE_ID'], $installedModules, true)),
        );
        $results = [];
        foreach ($agents as ['ID' => $agentId, 'NAME' => $name, 'MODULE_ID' => $module]) {
            $module = $module ?: 'main';
            $reply = $this->kernel->sendRequest(['action' => 'agent', 'module' => $module, 'code' => (string) $name]);
            $agentResult = $this->applyAgentResult($reply, $module, $agentId);
            $message = Phrase::join(' ', [(string) $name, $agentResult->message]);
            $results[] = $result = new Result($agentResult->outcome, $message, ['name' => $name] + $agentResult->data);
            $this->output->printCheckResult('agent', $result, $reply->log);
        }
        return Result::combineResults($results, ['agents' => count($agents)]);
    }

    /** @param array{admin?: bool} $input */
    public function runSnippet(string $code, array $input): Result
    {
        $code = preg_replace('/^\s*<\?(php\b)?(?!=)/', '', $code);
        return $this->runAndPrint(['action' => 'php', 'code' => $code, 'admin' => $input['admin'] ?? true]);
    }

    /**
     * @param array{admin?: bool, source?: string, post?: string} $input `source` replaces the file at `$url`;
     *     `post` is a form's fields as a query string, to which a valid sessid is added
     */
    public function renderPage(string $url, array $input): Result
    {
        [$path, $query] = explode('?', ltrim($url, '/'), 2) + [1 => ''];
        $path .= $path === '' || str_ends_with($path, '/') ? 'index.php' : '';
        $file = $this->root->resolvePath($path);
        parse_str($query, $get);
        $request = ['url' => "/$path", 'get' => $get, 'admin' => $input['admin'] ?? true];
        if (isset($input['post'])) {
            parse_str($input['post'], $fields);
            $request['post'] = $fields + ['sessid' => ''];
        }
        if (isset($input['source'])) {
            return $this->runAndPrint($request + ['action' => 'php', 'code' => "?>$input[source]"]);
        }
        if (!is_file($file) && $rewritten = $this->rewriteUrl($url)) {
            $file = $this->root->resolvePath($rewritten['path']);
            $request = ['url' => strtok($url, '?'), 'get' => $rewritten['get'] + $get] + $request;
        }
        return is_file($file)
            ? $this->runAndPrint($request + ['action' => 'render', 'file' => $file])
            : Result::createFailure(new Phrase('There is no page {path}.', path: $path), ['missingPage' => $path]);
    }

    /**
     * Applies the first matching rule of urlrewrite.php, as a web server does for a URL that is not a file.
     *
     * @return array{path: string, get: array<string, mixed>}|null
     */
    private function rewriteUrl(string $url): ?array
    {
        $url = '/' . ltrim($url, '/');
        foreach ($this->kernel->sendRequest(['action' => 'url-rules'])->record['rules'] ?? [] as $rule) {
            if (@preg_match($rule['CONDITION'], $url, $groups)) {
                $expandGroup = static fn (array $reference): string => urlencode($groups[$reference[1]] ?? '');
                parse_str(preg_replace_callback('/\$(\d+)/', $expandGroup, (string) ($rule['RULE'] ?? '')), $get);
                return ['path' => ltrim($rule['PATH'], '/'), 'get' => $get];
            }
        }
        return null;
    }

    private function applyAgentResult(KernelReply $reply, string $module, string $agentId): Result
    {
        $result = $reply->getResult();
        if (!$result->isOk()) {
            return $result;
        }
        if (isset($reply->record['notIncluded'])) {
            return Result::createFailure(new Phrase('cannot run, since {module} cannot be included.', module: $module));
        }
        $nextCode = $reply->record['next'];
        if (isset($reply->record['nextIsBroken'])) {
            return Result::createFailure(
                new Phrase('returned "{next}", which is not a PHP statement and cannot run next.', next: $nextCode),
            );
        }
        $database = Database::connect($this->root);
        if ($nextCode === '') {
            $database->execute('DELETE FROM b_agent WHERE ID = ?', $agentId);
            return new Result(message: new Phrase('ran, returned nothing and was deleted'), data: ['next' => '']);
        }
        $database->execute('UPDATE b_agent SET NAME = ?, LAST_EXEC = NOW() WHERE ID = ?', $nextCode, $agentId);
        return new Result(message: new Phrase('ran and returned {next}', next: $nextCode), data: ['next' => $nextCode]);
    }

    /** @param array<string, mixed> $request */
    private function runAndPrint(array $request): Result
    {
        $reply = $this->kernel->sendRequest($request);
        $this->output->printOutput($reply->output);
        $result = $reply->getResult(mayExit: true);
        if ($result->isOk() && strlen($reply->output) >= KernelProcess::MAX_OUTPUT_BYTES) {
            $limit = KernelProcess::MAX_OUTPUT_BYTES / 1024 / 1024;
            throw new Refusal('The output was truncated at the limit of {limit} MB.', limit: $limit);
        }
        return $result;
    }
}
