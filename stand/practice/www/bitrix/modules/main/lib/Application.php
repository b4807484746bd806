<?php

namespace Bitrix\Main;

use Bitrix\Main\Config\Configuration;
use Bitrix\Main\Data\Cache;
use Bitrix\Main\Data\ManagedCache;
use Bitrix\Main\Data\TaggedCache;
use Bitrix\Main\DB\Connection;
use Bitrix\Main\DB\MysqliConnection;
use Bitrix\Main\Session\Session;
use Bitrix\Main\Type\Dictionary;
use Practice\Gaps;
use Practice\Partial;

class Application
{
    use Partial;

    private static ?self $instance = null;
    private static ?Connection $connection = null;
    /** @var array<string, Dictionary> */
    private array $localSessions = [];

    final protected function __construct(private readonly Context $context, private readonly ManagedCache $cache)
    {
    }

    public static function getInstance(): self
    {
        return self::$instance ??= new HttpApplication(new HttpContext(), new ManagedCache());
    }

    public static function getConnection(?string $name = ''): Connection
    {
        in_array($name, [null, '', 'default'], true) || Gaps::stop('the connection {name}', name: $name);
        return self::$connection ??= new MysqliConnection(Configuration::getValue('connections')['default']);
    }

    public static function getDocumentRoot(): string
    {
        return Loader::getDocumentRoot();
    }

    public static function getPersonalRoot(): string
    {
        return BX_PERSONAL_ROOT;
    }

    public static function isUtfMode(): bool
    {
        return true;
    }

    public function getContext(): Context
    {
        return $this->context;
    }

    public function getSession(): Session
    {
        return new Session();
    }

    public function getLocalSession(string $name): Dictionary
    {
        return $this->localSessions[$name] ??= new Dictionary();
    }

    public function getCache(): Cache
    {
        return Cache::createInstance();
    }

    public function getManagedCache(): ManagedCache
    {
        return $this->cache;
    }

    public function getTaggedCache(): TaggedCache
    {
        return new TaggedCache();
    }

    /** The job runs when the request has ended. */
    public function addBackgroundJob(callable $job, array $args = []): static
    {
        register_shutdown_function($job, ...array_values($args));
        return $this;
    }
}
