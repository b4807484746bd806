<?php

declare(strict_types=1);

namespace Bxshef;

use Bitrix\Main\Application;
use Bitrix\Main\EventManager;
use Bitrix\Main\HttpRequest;

/** Authenticates a request inside the kernel process. */
final class Authentication
{
    private const EARLIEST_SORT = -1_000_000;

    public static function signInAsAdministrator(): void
    {
        $sql = 'SELECT MIN(U.ID) AS ID FROM b_user U INNER JOIN b_user_group G ON G.USER_ID = U.ID '
            . "WHERE G.GROUP_ID = 1 AND U.ACTIVE = 'Y'";
        $user = $GLOBALS['USER'] ??= new \CUser();
        $user->IsAuthorized() || $user->Authorize((int) Application::getConnection()->query($sql)->fetch()['ID']);
        $user->IsAdmin() || throw new Refusal('the kernel accepted no active user of group 1.');
    }

    /**
     * In a web request the user is authenticated before the prolog's handlers run. No handler can be added until the
     * kernel has its event manager, so this hooks the autoloading of that class.
     */
    public static function signInDuringProlog(): void
    {
        $autoloadHook = static function (string $class) use (&$autoloadHook): void {
            if (strcasecmp($class, EventManager::class) !== 0) {
                return;
            }
            foreach (spl_autoload_functions() as $autoloader) {
                $autoloader === $autoloadHook || class_exists($class, false) || $autoloader($class);
            }
            $signIn = self::signInAsAdministrator(...);
            EventManager::getInstance()->addEventHandler('main', 'OnBeforeProlog', $signIn, false, self::EARLIEST_SORT);
        };
        spl_autoload_register($autoloadHook);
    }

    /** The session exists only after the prolog, and check_bitrix_sessid() reads the prolog's request object. */
    public static function sendSessionId(): void
    {
        $_GET['sessid'] = $_REQUEST['sessid'] = bitrix_sessid();
        if ($_POST !== []) {
            $_POST['sessid'] = bitrix_sessid();
        }
        $context = Application::getInstance()->getContext();
        $server = $context->getServer();
        $context->initialize(new HttpRequest($server, $_GET, $_POST, [], []), $context->getResponse(), $server);
        check_bitrix_sessid() || throw new Refusal('the kernel did not accept its own session id.');
    }
}
