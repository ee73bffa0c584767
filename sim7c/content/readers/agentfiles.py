"""Reading and writing agent files, which are TOML files that list the weights of a user's own agent."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from sim7c.content import setup
from sim7c.content.language.schema import FORMAT, Content
from sim7c.content.language.validation import validated
from sim7c.content.language.weights import Agent
from sim7c.content.readers.documents import read_document, require_format
from sim7c.content.readers.sources import require_within
from sim7c.content.scenario import Scenario
from sim7c.content.writers.toml_text import toml_text
from sim7c.errors import InputError


def with_agent_files(scenario: Scenario, agents: Collection[str]) -> Scenario:
    """Return the scenario with the agents from the user's agent files added, so that results can store them.

    Each entry of `agents` is an agent's name, the path of an agent file, or several of these joined by `+`.

    Raises:
        InputError: If an agent is unknown, its file cannot be read, or adding it with `+` would have no effect.
    """
    content, provenance = scenario.content, scenario.provenance
    named = (part for text in agents for part in setup.agent_parts(content, text))
    files = [name for name in dict.fromkeys(named) if setup.agent_id(name) != name and name not in provenance.agents]
    for name in files:
        require_within(Path(name), provenance.within, name)
    if files:
        read = {setup.agent_id(name): _read(name, content) for name in files}
        scenario = replace(
            scenario,
            content=content.model_copy(update={"agents": content.agents | read}),
            provenance=replace(provenance, agents=(*provenance.agents, *files)),
        )
    for text in agents:
        setup.require_every_part_to_count(scenario.content, text)
    return scenario


def agent_file(agent: Agent, *, always: Iterable[str], remarks: Sequence[str]) -> str:
    """Return the text of an agent file.

    Args:
        agent: The agent to save. Every weight that differs from its default is written.
        always: The names of weights to write even if they have their default values.
        remarks: The comment lines at the top of the file.
    """
    shown = {*always, *agent.model_dump(exclude_defaults=True)}
    return toml_text(remarks, {"format": FORMAT} | agent.model_dump(include=shown))


def _read(name: str, content: Content) -> Agent:
    """Read the agent file at the path `name`. Its `like` key may name any of the content's agents."""
    document = {"format": FORMAT} | read_document(Path(name), name)
    require_format(document, name)
    del document["format"]
    if table := next((key for key, value in document.items() if isinstance(value, dict)), None):
        raise InputError(f"{name}: an agent's file has no [{table}] table, only weights such as caution = 2")
    own = validated(Agent, document, lambda keys: name)
    try:
        like = setup.combined_agent(content, own.like) if own.like else Agent()
    except InputError as error:
        raise InputError(f"{name}: like: {str(error).removeprefix('agent: ')}") from None
    return validated(Agent, like.model_dump() | own.model_dump(exclude_unset=True), lambda keys: name)
