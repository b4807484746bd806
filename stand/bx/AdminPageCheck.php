<?php

declare(strict_types=1);

namespace Bxshef;

/** Requests a module's admin pages as an administrator. No sessid is sent, so no action that requires one runs. */
final class AdminPageCheck
{
    public function __construct(
        private readonly Root $root,
        private readonly KernelProcess $kernel,
        private readonly Output $output,
    ) {
    }

    /** @param list<string> $paths the pages that the installer added, relative to the document root */
    public function checkPages(string $id, array $paths): Result
    {
        $results = array_map(fn (string $path): Result => $this->requestPage(stripcslashes($path)), $paths);
        $directory = $this->root->findModuleDirectory($id);
        if ($directory !== null && is_file("{$this->root->path}/$directory/options.php")) {
            $results[] = $this->requestPage('bitrix/admin/settings.php', ['mid' => $id]);
        }
        return Result::combineResults($results);
    }

    /** @param array<string, string> $query */
    private function requestPage(string $path, array $query = []): Result
    {
        $reply = $this->kernel->sendRequest([
            'action' => 'render',
            'file' => $this->root->resolvePath($path),
            'url' => '/bitrix/admin/' . basename($path),
            'get' => $query + ['lang' => 'ru'],
            'admin' => true,
            'signInEarly' => true,
            'omitSessionId' => true,
        ]);
        $page = rtrim("$path?" . http_build_query($query), '?');
        $response = $reply->getResult(mayExit: true);
        $message = $response->isOk()
            ? new Phrase('{page} is shown', page: $page)
            : new Phrase('{page} fails: {reason}', page: $page, reason: $response->message);
        $result = new Result($response->outcome, $message, ['page' => $page] + $response->data);
        $this->output->printCheckResult('page', $result, $reply->log);
        return $result;
    }
}
