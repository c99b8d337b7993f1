import pytest

CAMPAIGN = """
    session The cave
    pc Aki 20; pc Mei 8; foe Goblin*2 10
    title Ambush
    start first=pc
    Aki attack Goblin1 hit=[6,5] evade=8 damage=[6,6]
    Mei use Ember Goblin2 magic hit=[1,2] evade=9 damage=4
    next
    Goblin2 attack Mei hit=12 evade=[1,2] damage=9
    dispute #8 she dodged
    settle 1 rejected the dice stand
    next
    Aki attack Goblin2 hit=[5,5] evade=3 damage=[5,5]
    end
    session The tower
    rest
    foe Ogre 30; foe Lurker 5 secret
    note the key is under the mat
    start first=foe
    Ogre attack Aki hit=12 evade=[1,2] damage=5
    next
    Mei use Ember Ogre magic hit=[2,3] evade=3 damage=[1,2]
"""


@pytest.fixture
def campaign(table):
    return table("frontline", CAMPAIGN)
