<?php

declare(strict_types=1);

function agents_delete_agent(int $id): void
{
    stand_in_query('DELETE FROM tagente_modulo WHERE id_agente = ?', $id);
    stand_in_query('DELETE FROM tagente WHERE id_agente = ?', $id);
}
