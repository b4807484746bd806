<?php

namespace Practice;

/** A placeholder for a real portal's global object. A call on null would look like a defect in the module. */
class MissingGlobal
{
    public function __construct(private readonly string $globalName)
    {
    }

    public function __call(string $name, array $arguments): never
    {
        Gaps::stop("$this->globalName->$name()");
    }

    public function __get(string $name): never
    {
        Gaps::stop("$this->globalName->$name");
    }
}
