triad_layer(ad src/ledger.cpp src/refusals.cpp src/run_state.cpp src/snapshot.cpp src/tape.cpp
            src/trail.cpp)
target_link_libraries(triad_ad PUBLIC triad_core)
