<?php

use Bitrix\Main\Context;
use Practice\ApplicationExtras;
use Practice\PageBuffer;
use Practice\Partial;

class CMain
{
    use ApplicationExtras;
    use Partial;

    private CApplicationException|false $exception = false;
    private string $title = '';

    /** Records an error and returns: it is not a PHP exception. */
    public function ThrowException(mixed $message, mixed $id = false): void
    {
        $this->exception = $message instanceof CApplicationException ? $message : new CApplicationException($message);
    }

    public function GetException(): CApplicationException|false
    {
        return $this->exception;
    }

    public function ResetException(): void
    {
        $this->exception = false;
    }

    /** A wizard page has no menu or page events here, so that their gaps are not attributed to the installer. */
    public function IncludeAdminFile(?string $title, string $file): never
    {
        $this->SetTitle($title);
        require __DIR__ . '/../../iblock/admin/menu.php';
        echo "<h1>$title</h1>";
        // Published steps read what their installer left in a global, such as $errors, without declaring it.
        $practiceStep = $file;
        unset($title, $file);
        foreach (array_keys($GLOBALS) as $practiceName) {
            global $$practiceName;
        }
        include $practiceStep;
        require __DIR__ . '/../include/epilog_admin_before.php';
        die();
    }

    public function IncludeComponent(
        string $name,
        ?string $template,
        mixed $parameters = [],
        mixed $parent = null,
    ): mixed {
        return CBitrixComponent::practiceRun($name, (string) $template, (array) $parameters);
    }

    public function RestartBuffer(): void
    {
        PageBuffer::restartBuffer();
    }

    public function AddBufferContent(callable $content, mixed ...$arguments): void
    {
        PageBuffer::deferContent(static fn (): mixed => $content(...$arguments));
    }

    public function ShowTitle(): void
    {
        PageBuffer::deferContent($this->GetTitle(...));
    }

    public function ShowHead(): void
    {
        PageBuffer::deferContent(static fn (): string => Bitrix\Main\Page\Asset::getInstance()->render());
    }

    public function SetTitle(?string $title): void
    {
        $this->title = (string) $title;
    }

    public function GetTitle(): string
    {
        return $this->title;
    }

    public function GetCurPage(): string
    {
        return Context::getCurrent()->getRequest()->getRequestedPage();
    }

    public function GetCurUri(): string
    {
        return Context::getCurrent()->getRequest()->getRequestUri();
    }
}
