<?php

declare(strict_types=1);

namespace Bxshef;

/** Runs each request in a child PHP process, so that a crash, a hang or an exit there can still be reported. */
final class KernelProcess
{
    private const FILE_CACHES = ['bitrix/managed_cache', 'bitrix/cache', 'bitrix/stack_cache'];
    public const MAX_OUTPUT_BYTES = 4 * 1024 * 1024;
    private const SIGKILL = 9;
    private const MIN_FREE_BYTES = 256 * 1024;

    private string $log = '';

    public function __construct(
        private readonly Root $root,
        private readonly float $timeout,
        private readonly bool $attached,
    ) {
    }

    /** Returns the distinct lines that the requests have written to stderr. */
    public function getLog(): string
    {
        $lines = array_unique(array_filter(explode("\n", $this->log)));
        return $lines === [] ? '' : implode("\n", $lines) . "\n";
    }

    /** Direct SQL leaves the kernel's caches stale. Cache files are deleted first, since they may break startup. */
    public function clearCache(): Result
    {
        foreach (self::FILE_CACHES as $directory) {
            foreach (array_diff($this->root->listEntries($directory), ['.htaccess']) as $name) {
                $this->root->removePath("$directory/$name");
            }
        }
        $requestClear = fn (): Result => $this->sendRequest(['action' => 'clear-cache'])->getResult();
        $firstResult = $requestClear();
        // A request that a stale Redis or Memcached cache aborted still clears that cache, so one retry suffices.
        return $firstResult->isOk() ? $firstResult : $requestClear();
    }

    /** @param array<string, mixed> $request see KernelRequest */
    public function sendRequest(array $request): KernelReply
    {
        $settings = ['short_open_tag=1', 'display_errors=0', 'opcache.enable_cli=0', 'max_execution_time=0'];
        $memoryLimit = get_cfg_var('memory_limit');
        $settings[] = 'memory_limit=' . ($memoryLimit && $memoryLimit !== '-1' ? $memoryLimit : '512M');
        $flags = array_map(static fn (string $setting): string => "-d$setting", $settings);
        $command = [PHP_BINARY, ...$flags, __DIR__ . '/run.php'];
        $streams = [['pipe', 'r'], ['pipe', 'w'], ['pipe', 'w'], ['pipe', 'w']];
        $process = proc_open($command, $streams, $pipes, $this->root->path)
            ?: throw new Refusal('PHP cannot start a process.');
        @fwrite($pipes[0], serialize($request + ['root' => $this->root->path]));
        fclose($pipes[0]);
        unset($pipes[0]);
        $pid = proc_get_status($process)['pid'];
        try {
            [$outputs, $timedOut] = $this->readPipes($process, $pipes);
        } finally {
            // The child is a process group leader, so this also kills its descendants.
            if (!function_exists('posix_kill') || !posix_kill(-$pid, self::SIGKILL)) {
                proc_get_status($process)['running'] && proc_terminate($process, self::SIGKILL);
            }
            proc_close($process);
        }
        $log = $this->root->relativizePaths($outputs[2]);
        $this->log .= "$log\n";
        $request['action'] === 'clear-cache' || $this->requireFreeSpace();
        $record = json_decode($outputs[3], true);
        return new KernelReply($this->root, $outputs[1], $log, $record, $timedOut ? $this->timeout : null);
    }

    /** Most writes fail silently on a full disk, so the result of a request that ended on one proves nothing. */
    private function requireFreeSpace(): void
    {
        $root = $this->root->path;
        foreach ([$root, "$root/bitrix", "$root/local", "$root/upload", sys_get_temp_dir()] as $directory) {
            $freeBytes = function_exists('disk_free_space') ? @disk_free_space($directory) : false;
            if ($freeBytes !== false && $freeBytes < self::MIN_FREE_BYTES) {
                throw new Refusal('No space left on device: {path}.', path: $directory);
            }
        }
    }

    /**
     * @param resource $process
     * @param array<int, resource> $pipes
     * @return array{array<int, string>, bool} the output of each pipe, and whether the timeout expired
     */
    private function readPipes(mixed $process, array $pipes): array
    {
        $deadline = microtime(true) + $this->timeout;
        $outputs = array_fill_keys(array_keys($pipes), '');
        array_map(static fn (mixed $pipe): bool => stream_set_blocking($pipe, false), $pipes);
        while (microtime(true) < $deadline) {
            $isRunning = proc_get_status($process)['running'];
            $readyPipes = $pipes + ($this->attached ? [0 => STDIN] : []);
            $unusedStreams = null;
            $waitMicroseconds = $isRunning ? ($pipes === [] ? 1000 : 50_000) : 0;
            $readyPipes === []
                ? usleep($waitMicroseconds)
                : @stream_select($readyPipes, $unusedStreams, $unusedStreams, 0, $waitMicroseconds);
            if (isset($readyPipes[0]) && !fread(STDIN, 8192) && feof(STDIN)) {
                throw new Refusal('The caller is gone.');
            }
            unset($readyPipes[0]);
            foreach ($readyPipes as $descriptor => $pipe) {
                $chunk = (string) fread($pipe, 65536);
                $outputs[$descriptor] .= strlen($outputs[$descriptor]) < self::MAX_OUTPUT_BYTES ? $chunk : '';
                if (feof($pipe)) {
                    unset($pipes[$descriptor]);
                }
            }
            // A background job may keep the pipes open after the request itself has ended.
            if (!$isRunning && $readyPipes === []) {
                return [$outputs, false];
            }
        }
        return [$outputs, true];
    }
}
