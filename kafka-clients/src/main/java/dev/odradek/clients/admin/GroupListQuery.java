package dev.odradek.clients.admin;

import dev.odradek.clients.internal.ClusterLinks;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.clients.internal.Errors;
import dev.odradek.common.ConsumerGroupState;
import dev.odradek.common.GroupType;
import dev.odradek.common.Node;
import dev.odradek.common.errors.UnsupportedVersionException;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.ListGroupsRequest;
import dev.odradek.protocol.message.ListGroupsResponse;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** One call that lists consumer groups. Each broker knows only those that it coordinates, so all are asked. */
final class GroupListQuery {
    private static final String DOING = "listing groups";
    private static final int FIRST_VERSION_WITH_STATES = 4;

    private final ClusterLinks links;
    private final Deadline deadline;
    private final Set<ConsumerGroupState> states;
    private final Set<GroupType> types;

    GroupListQuery(ClusterLinks links, Deadline deadline, ListConsumerGroupsOptions options) {
        this.links = links;
        this.deadline = deadline;
        this.states = options.states();
        this.types = options.types();
    }

    CompletableFuture<ListConsumerGroupsResult.Gathered> list() {
        // Only the client's loop touches these. A group that moves can be named by two brokers.
        Map<String, ConsumerGroupListing> groups = new TreeMap<>();
        Set<Integer> answered = new HashSet<>();
        return links.loop()
                .retry(
                        DOING,
                        deadline,
                        () -> links.lookUp(List.of(), false)
                                .thenCompose(layout -> CompletableFuture.allOf(layout.brokers().values().stream()
                                        .filter(broker -> !answered.contains(broker.id()))
                                        .map(broker -> ask(broker, groups).thenRun(() -> answered.add(broker.id())))
                                        .toArray(CompletableFuture<?>[]::new))))
                .handle((done, failure) -> new ListConsumerGroupsResult.Gathered(
                        List.copyOf(groups.values()), failure == null ? List.of() : List.of(Errors.from(failure))));
    }

    private CompletableFuture<Void> ask(Node broker, Map<String, ConsumerGroupListing> groups) {
        ListGroupsRequest request = new ListGroupsRequest()
                .statesFilter(states.stream().map(Object::toString).toList());
        return links.link(broker, ClusterLinks.Lane.CONTROL)
                .call(connection -> {
                    if (!states.isEmpty() && connection.version(ApiKey.LIST_GROUPS) < FIRST_VERSION_WITH_STATES) {
                        throw new UnsupportedVersionException(
                                "Broker " + broker.id() + " is too old to list groups by state");
                    }
                    return connection.send(request, links.requestTimeoutMs());
                })
                .thenAccept(response -> {
                    Errors.check(response.errorCode(), "Broker " + broker.id());
                    response.groups().forEach(group -> add(group, groups));
                });
    }

    /** A broker that names no type has only classic groups. */
    private void add(ListGroupsResponse.Group group, Map<String, ConsumerGroupListing> groups) {
        GroupType type = group.groupType().isEmpty() ? GroupType.CLASSIC : GroupType.parse(group.groupType());
        if (GroupCall.isOfConsumers(group.protocolType()) && (types.isEmpty() || types.contains(type))) {
            Optional<ConsumerGroupState> state = Optional.of(group.groupState())
                    .filter(name -> !name.isEmpty())
                    .map(ConsumerGroupState::parse);
            groups.put(
                    group.groupId(),
                    new ConsumerGroupListing(
                            group.groupId(), group.protocolType().isEmpty(), state, Optional.of(type)));
        }
    }
}
