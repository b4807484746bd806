<?php

declare(strict_types=1);

namespace Bxshef;

use Bitrix\Main\EventManager;

/** A request inside the kernel process. Its record goes to file descriptor 3, separate from a module's output. */
final class KernelRequest
{
    private const FATAL_ERRORS = E_ERROR | E_PARSE | E_CORE_ERROR | E_COMPILE_ERROR | E_USER_ERROR;
    private const KERNEL_FLAGS = [
        'NO_KEEP_STATISTIC', 'NOT_CHECK_PERMISSIONS', 'BX_NO_ACCELERATOR_RESET', 'NO_AGENT_CHECK', 'DisableEventsCheck',
    ];
    /** Handlers read these on every page, and a web server always sets them. */
    private const SERVER_VARIABLES = [
        'HTTP_HOST' => 'localhost', 'SERVER_NAME' => 'localhost', 'SERVER_PORT' => '80', 'SERVER_ADDR' => '127.0.0.1',
        'SERVER_PROTOCOL' => 'HTTP/1.1', 'REMOTE_ADDR' => '127.0.0.1', 'HTTP_USER_AGENT' => 'Mozilla/5.0 (bxshef)',
        'HTTP_ACCEPT' => 'text/html,*/*', 'HTTP_ACCEPT_LANGUAGE' => 'ru,en',
    ];

    /** @var array<string, mixed> */
    private array $record = ['started' => false, 'finished' => false];
    /** @var list<int|string> the kernel's own session keys, such as that of the authenticated user */
    private array $kernelSessionKeys = [];
    /** Freed at shutdown, so that the record can be written after an out-of-memory error. */
    private ?string $memoryReserve;

    /**
     * @param array{action: string, root: string, admin?: bool, signInEarly?: bool, url?: string, get?: array,
     *     post?: array, session?: string, omitSessionId?: true} $request
     */
    public function __construct(private readonly array $request)
    {
        $this->memoryReserve = str_repeat(' ', 256 * 1024);
    }

    public function getAction(): string
    {
        return $this->request['action'];
    }

    public function getArgument(string $name): mixed
    {
        return $this->request[$name];
    }

    /** Emulates a web request's environment, and returns the path of the prolog to include. */
    public function prepareEnvironment(): string
    {
        function_exists('posix_setsid') && posix_setsid();
        // The kernel's own shutdown function ends with die(), which skips every function registered after it.
        register_shutdown_function($this->writeRecord(...));
        array_map(static fn (string $name): bool => define($name, true), self::KERNEL_FLAGS);
        $_GET = $this->request['get'] ?? [];
        $_POST = $this->request['post'] ?? [];
        $_REQUEST = $_POST + $_GET;
        $url = $this->request['url'] ?? '/tools/bx.php';
        $query = http_build_query($_GET);
        $_SERVER = [
            'DOCUMENT_ROOT' => $this->request['root'],
            'REQUEST_METHOD' => $_POST === [] ? 'GET' : 'POST',
            'REQUEST_URI' => $query === '' ? $url : "$url?$query",
            'QUERY_STRING' => $query,
            'SCRIPT_NAME' => $url,
            'SCRIPT_FILENAME' => $this->request['root'] . $url,
            'PHP_SELF' => $url,
        ] + self::SERVER_VARIABLES + $_SERVER;
        ($this->request['signInEarly'] ?? false) && Authentication::signInDuringProlog();
        $prolog = str_starts_with($url, '/bitrix/admin/') ? 'prolog_admin_before.php' : 'prolog_before.php';
        return "{$this->request['root']}/bitrix/modules/main/include/$prolog";
    }

    public function handleKernelStart(): void
    {
        $this->record['started'] = true;
        // The CLI SAPI discards headers, so a redirect is captured through its event.
        EventManager::getInstance()->addEventHandler('main', 'OnBeforeLocalRedirect', function (mixed $url): void {
            $this->record['redirect'] = is_string($url) ? $url : null;
        });
        $isAdministrator = $this->request['admin'] ?? false;
        try {
            $isAdministrator && Authentication::signInAsAdministrator();
            if (($isAdministrator || $_POST !== []) && !isset($this->request['omitSessionId'])) {
                Authentication::sendSessionId();
            }
        } catch (\Throwable $error) {
            $reason = Refusal::getReason($error);
            $this->record['refusal'] = new Phrase('Cannot act as an administrator: {reason}', reason: $reason);
            exit;
        }
        $this->kernelSessionKeys = array_keys($_SESSION ?? []);
        // Only a wizard's steps share a session, as they would through a browser's cookie.
        foreach (unserialize(base64_decode($this->request['session'] ?? '') ?: 'a:0:{}') as $name => $value) {
            $_SESSION[$name] ??= $value;
        }
    }

    public function runAction(): void
    {
        $request = $this->request;
        $this->record += match ($this->getAction()) {
            'ping' => [],
            'clear-cache' => KernelActions::clearCache(),
            'url-rules' => KernelActions::readUrlRules(),
            'delete-fields' => KernelActions::deleteUserFields($request['ids']),
            'installer' => KernelActions::callInstaller($request['module'], $request['method']),
            'agent' => KernelActions::callAgent($request['module'], $request['code']),
            'handlers' => HandlerLookup::resolveHandlers($request['modules'], $request['handlers']),
        };
    }

    public function markFinished(): void
    {
        $this->record['finished'] = true;
    }

    public function recordError(\Throwable $error): void
    {
        $this->record['fatal'] = ErrorLocator::describeError($error);
    }

    private function writeRecord(): void
    {
        $this->memoryReserve = null;
        $error = error_get_last();
        if ($error !== null && $error['type'] & self::FATAL_ERRORS) {
            $this->record['fatal'] ??= $error;
        }
        $application = $this->record['started'] ? $GLOBALS['APPLICATION'] ?? null : null;
        $exception = $application instanceof \CMain ? $application->GetException() : false;
        $this->record['complaint'] = $exception ? trim(strip_tags(Encoding::toUtf8("{$exception->GetString()}"))) : '';
        $this->record['showedAdminPage'] = preg_grep('~/epilog_admin\w*\.php$~', get_included_files()) !== [];
        $this->record['status'] = http_response_code() ?: 200;
        $this->getAction() === 'installer' && $this->record['session'] = $this->serializeInstallerSession();
        file_put_contents('php://fd/3', json_encode($this->record, JSON_INVALID_UTF8_SUBSTITUTE));
        // A stale handler in the cache itself may have aborted the prolog.
        if ($this->getAction() === 'clear-cache' && !$this->record['started']) {
            KernelActions::clearCache();
        }
    }

    private function serializeInstallerSession(): string
    {
        try {
            return base64_encode(serialize(array_diff_key($_SESSION ?? [], array_flip($this->kernelSessionKeys))));
        } catch (\Throwable) {
            // PHP could not save such a session either.
            return '';
        }
    }
}
