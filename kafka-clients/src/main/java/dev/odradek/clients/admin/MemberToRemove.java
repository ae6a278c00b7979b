package dev.odradek.clients.admin;

/** A static member, by its {@code group.instance.id}. */
public record MemberToRemove(String groupInstanceId) {}
