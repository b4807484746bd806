<?php

namespace Bitrix\Main\Engine;

use Bitrix\Main\Context;
use Bitrix\Main\Engine\Contract\Controllerable;
use Bitrix\Main\Errorable;
use Bitrix\Main\ErrorableImplementation;
use Bitrix\Main\ErrorCollection;
use Bitrix\Main\Request;
use Practice\Partial;

/** A controller can be made and its methods called. Running it as an action, with its filters, is a gap. */
class Controller implements Errorable, Controllerable
{
    use ErrorableImplementation;
    use Partial;

    /** @var Request */
    protected $request;

    public function __construct(?Request $request = null)
    {
        $this->request = $request ?? Context::getCurrent()->getRequest();
        $this->errorCollection = new ErrorCollection();
        $this->init();
    }

    /** @return array */
    public function configureActions()
    {
        return [];
    }

    /** @return Request */
    public function getRequest()
    {
        return $this->request;
    }

    /** @return void */
    protected function init()
    {
    }

    /** @return $this */
    protected function addError(\Bitrix\Main\Error $error)
    {
        return $this->addErrors([$error]);
    }

    /** @return $this */
    protected function addErrors(array $errors)
    {
        $this->errorCollection->add($errors);
        return $this;
    }
}
