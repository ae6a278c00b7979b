package dev.odradek.clients.admin;

import dev.odradek.common.ConsumerGroupState;
import dev.odradek.common.GroupType;
import java.util.Set;

/** Options for {@link Admin#listConsumerGroups}. */
public final class ListConsumerGroupsOptions extends AbstractOptions<ListConsumerGroupsOptions> {
    private Set<ConsumerGroupState> states = Set.of();
    private Set<GroupType> types = Set.of();

    /** None stands for all. */
    public ListConsumerGroupsOptions inStates(Set<ConsumerGroupState> states) {
        this.states = Set.copyOf(states);
        return this;
    }

    /** None stands for all. */
    public ListConsumerGroupsOptions withTypes(Set<GroupType> types) {
        this.types = Set.copyOf(types);
        return this;
    }

    public Set<ConsumerGroupState> states() {
        return states;
    }

    public Set<GroupType> types() {
        return types;
    }
}
