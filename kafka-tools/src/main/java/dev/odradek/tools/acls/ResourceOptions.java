package dev.odradek.tools.acls;

import dev.odradek.common.resource.PatternType;
import dev.odradek.common.resource.Resource;
import dev.odradek.common.resource.ResourcePatternFilter;
import dev.odradek.common.resource.ResourceType;
import dev.odradek.tools.cli.ToolException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Option;

/** The options that name resources. All but the cluster may be repeated. */
public final class ResourceOptions {
    static final ResourcePatternFilter CLUSTER =
            new ResourcePatternFilter(ResourceType.CLUSTER, Resource.CLUSTER_NAME, PatternType.LITERAL);

    @Option(names = "--topic", paramLabel = "NAME", description = "A topic, or '*' for all.")
    List<String> topics = new ArrayList<>();

    @Option(names = "--group", paramLabel = "ID", description = "A consumer group, or '*' for all.")
    List<String> groups = new ArrayList<>();

    @Option(names = "--cluster", description = "The cluster itself.")
    boolean cluster;

    @Option(names = "--transactional-id", paramLabel = "ID", description = "A transactional id, or '*' for all.")
    List<String> transactionalIds = new ArrayList<>();

    @Option(names = "--delegation-token", paramLabel = "ID", description = "A delegation token, or '*' for all.")
    List<String> tokens = new ArrayList<>();

    @Option(
            names = "--user-principal",
            paramLabel = "User:NAME",
            description = "A user, for whom others may create or describe tokens.")
    List<String> users = new ArrayList<>();

    @Option(
            names = "--resource-pattern-type",
            paramLabel = "TYPE",
            description =
                    "literal (the default) or prefixed. To list or remove, also any, for both with exactly this name, and match, for all that apply to this name.")
    PatternType patternType = PatternType.LITERAL;

    public PatternType patternType() {
        return patternType;
    }

    public Set<ResourcePatternFilter> filters() {
        if (patternType.isUnknown()) {
            throw new ToolException("--resource-pattern-type is literal, prefixed, any or match.");
        }
        Set<ResourcePatternFilter> filters = new LinkedHashSet<>();
        add(filters, ResourceType.TOPIC, topics);
        add(filters, ResourceType.GROUP, groups);
        if (cluster) {
            filters.add(CLUSTER);
        }
        add(filters, ResourceType.TRANSACTIONAL_ID, transactionalIds);
        add(filters, ResourceType.DELEGATION_TOKEN, tokens);
        add(filters, ResourceType.USER, users);
        return filters;
    }

    private void add(Set<ResourcePatternFilter> filters, ResourceType type, List<String> names) {
        for (String name : names) {
            if (name.isBlank()) {
                throw new ToolException("The name of a resource is empty. Write '*', in quotes, for all.");
            }
            filters.add(new ResourcePatternFilter(type, name.strip(), patternType));
        }
    }
}
