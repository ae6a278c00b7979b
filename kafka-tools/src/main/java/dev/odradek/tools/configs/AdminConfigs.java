package dev.odradek.tools.configs;

import static java.util.Objects.requireNonNull;

import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.admin.AlterConfigOp;
import dev.odradek.clients.admin.AlterConfigOp.OpType;
import dev.odradek.clients.admin.Config;
import dev.odradek.clients.admin.ConfigEntry;
import dev.odradek.clients.admin.ConfigEntry.ConfigSource;
import dev.odradek.clients.admin.DescribeConfigsOptions;
import dev.odradek.clients.admin.ListTopicsOptions;
import dev.odradek.common.Node;
import dev.odradek.common.config.ConfigResource;
import dev.odradek.config.Spelling;
import dev.odradek.tools.cli.ClusterOptions;
import dev.odradek.tools.cli.ToolException;
import dev.odradek.tools.configs.Selection.Part;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The settings of topics, brokers and loggers, through the brokers.
 *
 * @param inheritedToo whether to describe the values that an entity does not set itself
 */
public record AdminConfigs(Admin admin, ClusterOptions cluster, boolean inheritedToo) implements ConfigAccess {
    record JsonEntry(
            String name,
            @Nullable String value,
            ConfigSource source,
            boolean sensitive,
            boolean readOnly,
            List<ConfigEntry.ConfigSynonym> synonyms) {}

    @Override
    public List<Description> describe(Selection selection) throws ExecutionException, InterruptedException {
        List<Part> entities = expand(selection.first());
        Map<ConfigResource, Config> configs = read(entities);
        List<Description> descriptions = new ArrayList<>();
        for (Part entity : entities) {
            List<ConfigEntry> entries = requireNonNull(configs.get(resourceOf(entity))).entries().stream()
                    .filter(entry -> inheritedToo || entry.source() == ownSourceOf(entity))
                    .sorted(Comparator.comparing(ConfigEntry::name))
                    .toList();
            List<String> lines = new ArrayList<>(List.of(heading(entity)));
            entries.forEach(entry -> lines.add(line(entry)));
            descriptions.add(new Description(
                    new Selection(List.of(entity)),
                    lines,
                    entries.stream()
                            .map(it -> new JsonEntry(
                                    it.name(),
                                    it.value(),
                                    it.source(),
                                    it.isSensitive(),
                                    it.isReadOnly(),
                                    it.synonyms()))
                            .toList()));
        }
        return descriptions;
    }

    @Override
    public String alter(Selection selection, Alteration alteration) throws ExecutionException, InterruptedException {
        Part entity = expand(selection.first()).get(0);
        ConfigResource resource = resourceOf(entity);
        if (!alteration.deleted().isEmpty()) {
            alteration.requireDeletedAmong(requireNonNull(read(List.of(entity)).get(resource)).entries().stream()
                    .filter(entry -> entry.source() == ownSourceOf(entity))
                    .map(ConfigEntry::name)
                    .toList());
        }
        List<AlterConfigOp> ops = new ArrayList<>();
        alteration.added().forEach((key, value) -> ops.add(new AlterConfigOp(new ConfigEntry(key, value), OpType.SET)));
        alteration.deleted().forEach(key -> ops.add(new AlterConfigOp(new ConfigEntry(key, null), OpType.DELETE)));
        admin.incrementalAlterConfigs(Map.of(resource, ops)).all().get();
        return selection.completion();
    }

    /** The entities that {@code part} stands for, all of which exist. */
    private List<Part> expand(Part part) throws ExecutionException, InterruptedException {
        String name = part.name();
        if (name == null && !part.any()) {
            return List.of(part);
        }
        boolean topics = part.type() == EntityType.TOPIC;
        List<String> existing = topics
                ? admin.listTopics(new ListTopicsOptions().listInternal(true)).names().get().stream()
                        .sorted()
                        .toList()
                : brokerIds(name);
        if (name == null) {
            List<Part> all = new ArrayList<>();
            existing.forEach(each -> all.add(Part.of(part.type(), each)));
            if (!topics) {
                all.add(Part.of(part.type(), null));
            }
            return all;
        }
        if (existing.contains(name)) {
            return List.of(part);
        }
        throw topics
                ? noSuchTopic(name, existing)
                : new ToolException("Broker " + name + " is not running; these are: " + String.join(", ", existing)
                        + ". With --zookeeper, --broker reaches the stored settings of one that is stopped.");
    }

    /** Of all registered brokers. The one that is {@code wanted} must answer, or all if none is named. */
    private List<String> brokerIds(@Nullable String wanted) throws ExecutionException, InterruptedException {
        List<Node> brokers = admin.describeCluster().nodes().get().stream()
                .sorted(Comparator.comparingInt(Node::id))
                .toList();
        cluster.awaitEach(brokers.stream()
                .filter(broker -> wanted == null || wanted.equals(broker.idString()))
                .toList());
        return brokers.stream().map(Node::idString).toList();
    }

    static ToolException noSuchTopic(String name, List<String> existing) {
        return new ToolException("Topic '" + name + "' does not exist." + Spelling.suggestion(name, existing));
    }

    private Map<ConfigResource, Config> read(List<Part> entities) throws ExecutionException, InterruptedException {
        return admin.describeConfigs(
                        entities.stream().map(AdminConfigs::resourceOf).toList(),
                        new DescribeConfigsOptions().includeSynonyms(true))
                .all()
                .get();
    }

    private static ConfigResource resourceOf(Part entity) {
        return new ConfigResource(
                ConfigResource.Type.valueOf(entity.type().name()), entity.name() == null ? "" : entity.name());
    }

    private static ConfigSource ownSourceOf(Part entity) {
        return switch (entity.type()) {
            case TOPIC -> ConfigSource.DYNAMIC_TOPIC_CONFIG;
            case BROKER_LOGGER -> ConfigSource.DYNAMIC_BROKER_LOGGER_CONFIG;
            default ->
                entity.name() == null ? ConfigSource.DYNAMIC_DEFAULT_BROKER_CONFIG : ConfigSource.DYNAMIC_BROKER_CONFIG;
        };
    }

    private String heading(Part entity) {
        return entity.name() == null
                ? "Default configs for brokers in the cluster are:"
                : (inheritedToo ? "All" : "Dynamic") + " configs for " + entity.type().singular + " " + entity.name()
                        + " are:";
    }

    private static String line(ConfigEntry entry) {
        return "  " + entry.name() + "=" + entry.value() + " sensitive=" + entry.isSensitive() + " synonyms="
                + entry.synonyms().stream()
                        .map(synonym -> synonym.source() + ":" + synonym.name() + "=" + synonym.value())
                        .collect(Collectors.joining(", ", "{", "}"));
    }
}
