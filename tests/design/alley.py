"""A design that is not the starter: a d20, scattered rolls, and dots and commas in its names."""

SHEET = """\
d20,Body part,Crush,Pierce
"1-2, 20",Head,7,6
3-10,Torso,4,5
11-16,"Arm, l.",3,3
17-19,Legs,2,4
"""
STATS = "body = 12\ncon = 20\npd = 15\nrpd = 8\ned = 12\nrec = 8\nspd = 4\nocv = 7\ndcv = 7"
TEXT = f"""\
format = 1
[classified]
sheet = "locations.csv"
toughness = "3-5"
cool = "0-1"
rules.die = 20

[classified.weapons]
pipe = {{ table = "crush", df = 3, df_range = "2-4" }}
".45" = {{ table = "pierce", df = 5 }}

[hero.characters."Dr. No"]
attack = "3d6K energy"
stun = 35
dex = 20
{STATS}

[hero.characters.Ox]  # the slow one
attack = "10d6"
stun = 50
dex = 14
{STATS}

[[goals]]
name = "Heads are no worse than a 2DI"
table = "crush"
df = 3
toughness = 4
metric = "p_3di"
max = 0

[[goals]]
name = "Claws can do more than 18 STUN a die"
system = "hero"
edition = "6e"
attack = "1d6K"
defense = 0
con = 18
metric = "p_stunned"
min = "1%"

[variants.gritty]
thresholds = [1, 2, 4]
pipe.df = 4
"Arm, l.".crush = 6
Ox.dc = 12

[variants."Old claws"]
min_stun_multiplier = 3
"""
