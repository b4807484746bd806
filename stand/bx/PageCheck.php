<?php

declare(strict_types=1);

namespace Bxshef;

/** Runs an empty public page and an empty admin page from prolog to epilog, which triggers modules' handlers. */
final class PageCheck
{
    private const CONTENT = 'bxshef-page-content';
    private const PUBLIC_PAGE = ['url' => '/index.php', 'frame' => ['bitrix/header.php', 'bitrix/footer.php']];
    private const ADMIN_PAGE = [
        'url' => '/bitrix/admin/index.php',
        'get' => ['lang' => 'ru'],
        'admin' => true,
        'signInEarly' => true,
        'frame' => [
            'bitrix/modules/main/include/prolog_admin_after.php',
            'bitrix/modules/main/include/epilog_admin.php',
        ],
    ];

    public function __construct(private readonly KernelProcess $kernel, private readonly Output $output)
    {
    }

    public function checkPages(): Result
    {
        return Result::combineResults([
            $this->requestPage(new Phrase('a public page'), self::PUBLIC_PAGE),
            $this->requestPage(new Phrase('an admin page'), self::ADMIN_PAGE),
        ]);
    }

    /** @param array{url: string, frame: array{string, string}} $page */
    private function requestPage(Phrase $name, array $page): Result
    {
        [$header, $footer] = $page['frame'];
        $body = '<html><head><title>Page</title></head><body><p>' . self::CONTENT . '</p></body></html>';
        $code = "require \"\$_SERVER[DOCUMENT_ROOT]/$header\"; echo '$body';"
            . "require \"\$_SERVER[DOCUMENT_ROOT]/$footer\";";
        $reply = $this->kernel->sendRequest(['action' => 'php', 'code' => $code] + $page);
        $evaluation = self::evaluateReply($name, $reply);
        $result = new Result($evaluation->outcome, $evaluation->message, ['page' => "$name"] + $evaluation->data);
        $this->output->printCheckResult('page', $result, $reply->log);
        return $result;
    }

    private static function evaluateReply(Phrase $page, KernelReply $reply): Result
    {
        $result = $reply->getResult(mayExit: true);
        $exitedInProlog = isset($result->data['stoppedInProlog']) && !isset($result->data['fatal']);
        if (!$result->isOk() && !$exitedInProlog) {
            $text = new Phrase('{page} fails: {reason}', page: $page, reason: $result->message);
            return new Result($result->outcome, $text, $result->data);
        }
        if (str_contains($reply->output, self::CONTENT)) {
            return new Result(message: new Phrase('{page} is shown', page: $page));
        }
        // A redirect, a login prompt or a maintenance page may be the module's intended behaviour.
        $code = $reply->record['status'];
        if ($code >= 300) {
            return new Result(
                Result::OK,
                new Phrase('{page} is answered with status {code} instead of its content', page: $page, code: $code),
                ['diverted' => true],
            );
        }
        $messageSuffix = $reply->formatOutputTail();
        return Result::createFailure(new Phrase(
            '{page} comes without its content{ending}',
            page: $page,
            ending: $messageSuffix,
        ));
    }
}
