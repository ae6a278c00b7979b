package dev.odradek.tools.configs;

import static dev.odradek.tools.configs.EntityType.BROKER;
import static dev.odradek.tools.configs.EntityType.BROKER_LOGGER;
import static dev.odradek.tools.configs.EntityType.CLIENT;
import static dev.odradek.tools.configs.EntityType.TOPIC;
import static dev.odradek.tools.configs.EntityType.USER;

import dev.odradek.server.metadata.TopicNames;
import dev.odradek.tools.cli.ToolException;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One entity or, with a part that is {@code any}, several. It has two parts only for the clients of users. */
public record Selection(List<Part> parts) {
    /** Defaults come first. */
    static final Comparator<Selection> BY_NAME = Comparator.comparing(selection -> selection.userFirst().stream()
            .map(part -> part.name == null ? "" : part.name)
            .collect(Collectors.joining("\0")));

    /** Without a name it stands for the default of its type, or for {@code any} of that type. */
    record Part(EntityType type, @Nullable String name, boolean any) {
        static Part of(EntityType type, @Nullable String name) {
            return new Part(type, name, false);
        }

        static Part any(EntityType type) {
            return new Part(type, null, true);
        }
    }

    static Selection of(EntityType type, @Nullable String name) {
        return new Selection(List.of(Part.of(type, name)));
    }

    /** Refuses what can name no entity. */
    static Selection checked(List<Part> parts) {
        if (parts.isEmpty()) {
            throw new ToolException("Say whose settings, for example with --topic NAME or --entity-type brokers.");
        }
        Set<EntityType> types = parts.stream().map(Part::type).collect(Collectors.toSet());
        if (parts.size() > 1 && !(parts.size() == 2 && types.equals(Set.of(USER, CLIENT)))) {
            throw new ToolException("Give one entity at a time. Only a user and a client go together.");
        }
        return new Selection(parts.stream().map(Selection::checked).toList());
    }

    private static Part checked(Part part) {
        String name = part.name;
        if (name == null) {
            if (part.type == BROKER_LOGGER) {
                throw new ToolException("Loggers belong to one broker. Name it with --broker-logger ID.");
            }
            if (part.type == TOPIC && !part.any) {
                throw new ToolException("Topics take their defaults from the brokers. Use --broker-defaults.");
            }
            return part;
        }
        if (name.isEmpty()) {
            throw new ToolException("The name of a " + part.type.singular + " may not be empty.");
        }
        String problem = part.type == TOPIC ? TopicNames.problemWith(name) : null;
        if (problem != null) {
            throw new ToolException(problem);
        }
        if (part.type != BROKER && part.type != BROKER_LOGGER) {
            return part;
        }
        if (!name.strip().matches("\\d{1,10}") || Long.parseLong(name.strip()) > Integer.MAX_VALUE) {
            throw new ToolException("'" + name + "' is not a broker id. Give a number, or --broker-defaults.");
        }
        return Part.of(part.type, Integer.valueOf(name.strip()).toString());
    }

    Part first() {
        return parts.get(0);
    }

    List<Part> userFirst() {
        return parts.stream().sorted(Comparator.comparing(Part::type)).toList();
    }

    public boolean hasQuotas() {
        return first().type.hasQuotas();
    }

    /** Users themselves, and not their clients. */
    boolean isUsers() {
        return parts.size() == 1 && first().type == USER;
    }

    public boolean isLoggers() {
        return first().type == BROKER_LOGGER;
    }

    public boolean isOneEntity() {
        return parts.stream().noneMatch(Part::any);
    }

    boolean contains(Selection entity) {
        return parts.size() == entity.parts.size()
                && parts.stream()
                        .allMatch(part -> entity.parts.stream()
                                .anyMatch(other -> part.any ? part.type == other.type : part.equals(other)));
    }

    /** What is printed after a change through a broker. Like Kafka's, it names only the first part. */
    String completion() {
        Part part = first();
        return part.name == null
                ? "Completed updating default config for " + part.type.plural() + " in the cluster."
                : "Completed updating config for " + part.type.singular + " " + part.name + ".";
    }
}
