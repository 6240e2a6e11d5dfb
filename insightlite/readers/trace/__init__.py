"""Chrome-style JSON traces to columns, streamed. A `Dialect` says what the events mean."""
